// Following objects from frame to frame. Each track is a constant-velocity Kalman filter, with
// distances measured in the object's own width and height.
#pragma once

#include <cstdint>
#include <vector>

#include "edgecount.h"
#include "point.hpp"

namespace edgecount {

constexpr size_t kMostTracks = 1000;

struct Track {
    uint64_t id = 0;  // from 1, never used twice
    Point xy{};       // where it is, or is expected while it is hidden
    Point velocity{}, size{};
    Point origin{};  // where it was first seen
    // This frame's step. A hidden track stays where it was detected, and makes one long step later.
    Point step_from{}, step_to{};
    double position_variance = 0, covariance = 0, speed_variance = 0;
    double seen = 0;  // when it was last detected
    int64_t hits = 1;
    int class_id = 0;  // the class with the greatest sum of scores

    [[nodiscard]] bool confirmed() const;
};

class Tracker {
  public:
    // A detection with at least `threshold` is strong. A weak one never starts a track.
    // One without a size is taken to be `usual_size` pixels wide and high.
    Tracker(double threshold, size_t classes, double usual_size);

    // Takes one frame's objects, and returns the live tracks, oldest first.
    const std::vector<Track>& update(const std::vector<edgecount_object>& objects, double time);
    void reset() { tracks_.clear(); }

    [[nodiscard]] size_t memory() const;

  private:
    struct Detection {
        edgecount_object object;
        size_t order;
        bool matched = false;
    };
    struct Pair {
        bool weak;
        double cost;
        uint16_t track, detection;

        bool operator<(const Pair& other) const;
    };

    void take_strongest(const std::vector<edgecount_object>& objects);
    void predict(double step);
    void find_pairs();
    void correct(size_t row, const edgecount_object& found);
    void drop_lost();
    void start_tracks();
    void vote(size_t row, const edgecount_object& found);

    double threshold_, usual_size_;
    size_t classes_;
    double time_ = 0;
    uint64_t next_id_ = 1;
    std::vector<Track> tracks_;
    std::vector<double> votes_;  // for each track, each class's sum of scores
    std::vector<Detection> detections_;
    std::vector<Pair> pairs_;
};

}  // namespace edgecount
