// The counting lines of a stream: its objects are tracked, and their crossings added up.
#pragma once

#include <vector>

#include "analytics/approaches.hpp"
#include "analytics/crossings.hpp"
#include "analytics/frame_rate.hpp"
#include "analytics/intervals.hpp"
#include "analytics/speeds.hpp"
#include "analytics/tracker.hpp"
#include "analytics/vehicles.hpp"
#include "bundle/bundle.hpp"
#include "edgecount.h"
#include "zones/zones.hpp"

namespace edgecount {

class Flow {
  public:
    // Of the model's threshold: the score from which an object may carry a track on.
    static constexpr float kWeakShare = 0.4F;

    // The manifest must have a decoder, and `zones` must outlive it. The more `max_memory` the
    // counter has, the more objects can be tracked.
    Flow(const Manifest& manifest, const Zones& zones, size_t max_memory);

    [[nodiscard]] size_t memory() const;
    void set_options(double interval, double gsd);

    // What the traffic needs: the part of the next frame, and the frames in a second.
    [[nodiscard]] Box area(Size frame, double scale) const;
    [[nodiscard]] double rate() const { return approaches_.rate(period_, measures_speeds()); }
    // Whether every track stood still in the frame that was last looked at.
    [[nodiscard]] bool is_quiet() const { return quiet_; }
    // So many more frames have been left out.
    void skip(int frames) { skipped_ += frames; }

    // Keeps a frame's objects in `area`, for this update and for those of a still picture.
    void look(const std::vector<edgecount_object>& objects, const Box& area, double scale);
    // Keeps lines and tracks on their ground, in a view that has drifted by so many pixels.
    // False if the middle of some line has left the frame.
    bool follow(Point shift, Size frame);
    // Each fills in the lines, crossings and intervals of `result`, and `update` its fault unless
    // it has one. A camera that is `roving` gives crossings, with no speed and in no interval.
    void update(Size frame, double time, bool roving, edgecount_result& result);
    void add_gap(Size frame, double time, edgecount_result& result);
    void finish(edgecount_result& result);

  private:
    [[nodiscard]] bool measures_speeds() const { return gsd_ > 0 || !zones_.ground.empty(); }
    void place_on(Size frame);
    void begin(Size frame, double time);
    void reach(double time, bool sees);
    void end_tracks();
    void add_up();
    void forget_reported();
    void report(edgecount_result& result);

    const Zones& zones_;
    size_t classes_, most_tracks_;
    Tracker tracker_;
    LineCounter counter_;
    FrameRateCheck frame_rate_;
    Intervals intervals_;
    Vehicles vehicles_;
    Paths paths_;
    Approaches approaches_;
    std::vector<edgecount_object> objects_;  // less `shift_`, as are all that follow from them
    Point shift_{};
    double usual_size_;
    double gsd_ = 0;  // of frames of the first size
    Size first_size_, size_;
    Bounds around_lines_{};  // in the file's pixels
    Projection projection_{};
    uint64_t frames_ = 0, reported_crossings_ = 0;
    int64_t skipped_ = 0;  // frames, since the last one that was taken
    double period_ = 0;    // of the source, or 0 after a gap
    bool quiet_ = false, roving_ = false;
    std::optional<double> time_;  // of the last frame or gap
    double step_ = 0, counted_at_ = -HUGE_VAL;
    bool in_gap_ = true, updating_ = false;
    bool sees_ = false;  // whether the time up to `time_` was seen
    std::vector<edgecount_line> lines_;
    // What a call that failed had settled waits for the next result.
    std::vector<edgecount_crossing> crossings_;
    std::vector<edgecount_crossing_details> details_;  // of those that have been added up
    bool reported_ = false;
};

}  // namespace edgecount
