// The counting lines of a stream: its objects are tracked, and their crossings added up.
#pragma once

#include <vector>

#include "bundle.hpp"
#include "crossings.hpp"
#include "edgecount.h"
#include "tracker.hpp"
#include "zones.hpp"

namespace edgecount {

class Traffic {
  public:
    // `zones` must outlive it. Throws if the model gives nothing to track.
    Traffic(const Bundle& bundle, const Zones& zones, double scale, double min_score);

    // The lowest score of an object that may carry a track on.
    [[nodiscard]] float weak_score() const;
    [[nodiscard]] size_t memory() const;

    // Each fills in the lines and the crossings of `result`. `objects` are all of one frame's.
    void update(const std::vector<edgecount_object>& objects, Size frame, double time,
                edgecount_result& result);
    void finish(edgecount_result& result);

  private:
    void report(edgecount_result& result);

    const Zones& zones_;
    float threshold_;
    Tracker tracker_;
    LineCounter counter_;
    Size size_;
    uint64_t frames_ = 0;
    std::vector<edgecount_line> lines_;
    std::vector<edgecount_crossing> crossings_;
};

}  // namespace edgecount
