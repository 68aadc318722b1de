// The counting lines of a stream: its objects are tracked, and their crossings added up.
#pragma once

#include <vector>

#include "analytics/crossings.hpp"
#include "analytics/frame_rate.hpp"
#include "analytics/intervals.hpp"
#include "analytics/tracker.hpp"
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
    Flow(const Manifest& manifest, const Zones& zones, double scale, size_t max_memory);

    [[nodiscard]] size_t memory() const;
    void set_interval(double seconds) { intervals_.set_length(seconds); }

    // Each fills in the lines, crossings and intervals of `result`, and `update` its fault unless
    // it has one. `objects` are all of one frame's.
    void update(const std::vector<edgecount_object>& objects, Size frame, double time,
                edgecount_result& result);
    void add_gap(Size frame, double time, edgecount_result& result);
    void finish(edgecount_result& result);

  private:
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
    Size size_;
    uint64_t frames_ = 0;
    std::optional<double> time_;  // of the last frame or gap
    double step_ = 0, counted_at_ = -HUGE_VAL;
    bool in_gap_ = true, updating_ = false;
    bool sees_ = false;  // whether the time up to `time_` was seen
    std::vector<edgecount_line> lines_;
    // What a call that failed had settled waits for the next result.
    std::vector<edgecount_crossing> crossings_;
    size_t added_up_ = 0;
    bool reported_ = false;
};

}  // namespace edgecount
