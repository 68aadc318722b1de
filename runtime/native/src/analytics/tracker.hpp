// Following objects from frame to frame. Each track is a constant-velocity Kalman filter, with
// distances measured in the object's own width and height.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "edgecount.h"
#include "geometry/grid.hpp"
#include "geometry/point.hpp"

namespace edgecount {

constexpr double kLongestStep = 2.0;  // seconds between frames; after more, every track ends
constexpr double kMoving = 0.3;       // sizes a second; a standing track wobbles more slowly

struct Track {
    uint64_t id = 0;  // from 1, never used twice
    Point xy{};       // where it is, or is expected while it is hidden
    Point velocity{}, size{};
    Point course{};                  // its velocity of late
    Point found_at{}, found_size{};  // its last detection
    Point origin{};  // where it was first seen, or the place beyond the edge that it came from
    // This frame's step. A hidden track stays where it was detected, and makes one long step later.
    Point step_from{}, step_to{};
    std::optional<Point> old_origin;   // in the frame in which its origin moves beyond the edge
    std::optional<Point> next_origin;  // from the next frame on
    double position_variance = 0, covariance = 0, speed_variance = 0;
    double seen = 0;  // when it was last detected
    int64_t hits = 1;
    int class_id = 0;       // the class with the greatest sum of scores
    bool matched = false;   // to one of this frame's detections
    bool arriving = false;  // it may yet turn out to have come in over the edge
    bool departed = false;  // it is shown for a last time, as if it were found beyond the edge

    [[nodiscard]] double speed() const { return length(velocity / size); }
    [[nodiscard]] bool confirmed() const;
    // Whether it is confirmed, and has come farther than standing traffic wobbles.
    [[nodiscard]] bool under_way() const;
    [[nodiscard]] bool turned_back() const;
};

// Throws, since leaving some objects out would lose their crossings.
[[noreturn]] void refuse_crowd();

class Tracker {
  public:
    // A detection with at least `threshold` is strong. A weak one never starts a track.
    Tracker(double threshold, size_t classes, size_t most_tracks);

    // Takes a frame's objects, which need sizes, and returns the tracks, oldest first.
    const std::vector<Track>& update(const std::vector<edgecount_object>& objects, const Box& frame,
                                     double time);
    void reset();
    // This track turns out to have come from there, unseen.
    void trace_back(uint64_t id, Point origin);

    static size_t bytes_per_track(size_t classes);

  private:
    struct Detection {
        edgecount_object object;
        size_t order;
        bool matched = false;
        bool spare = true;  // no track that lives on has it
    };
    struct Pair {
        bool weak;
        double cost;
        uint32_t track, detection;
    };

    void take(const std::vector<edgecount_object>& objects);
    void predict(double step);
    void find_pairs(uint32_t row);
    void match();
    void correct(size_t row, const edgecount_object& found);
    void trace_arrival(Track& track, const Box& frame, double step) const;
    void see_off(Track& track, const Box& frame, double step) const;
    template <class Ends>
    void drop(Ends ends);
    void start_tracks(bool may_arrive);
    void start_track(const edgecount_object& object, bool arriving);
    void take_note(size_t row, const edgecount_object& found);

    double threshold_;
    size_t classes_;
    double time_ = -HUGE_VAL;
    uint64_t next_id_ = 1;
    std::vector<Track> tracks_;
    std::vector<double> votes_;  // for each track, each class's sum of scores
    std::vector<Detection> detections_;
    std::vector<Pair> pairs_;
};

}  // namespace edgecount
