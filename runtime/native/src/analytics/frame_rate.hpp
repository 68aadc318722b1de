// Telling when frames come too seldom for the traffic, so that crossings are being missed.
#pragma once

#include <vector>

#include "analytics/crossings.hpp"
#include "analytics/tracker.hpp"

namespace edgecount {

// Weighs the vehicles near a line that were lost against those that were followed. An empty road
// changes nothing, since the next vehicle will fare as the last ones did.
class FrameRateCheck {
  public:
    // `step` is the seconds from the frame before to this one's `time`.
    void update(const std::vector<Track>& tracks, const LineCounter& lines, double time,
                double step);
    [[nodiscard]] bool too_low() const { return too_low_; }

  private:
    double evidence_ = 0;
    bool too_low_ = false;
};

}  // namespace edgecount
