#include "analytics/frame_clock.hpp"

#include <cmath>
#include <utility>

#include "analytics/tracker.hpp"
#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr double kShortestStep = 0.9e-3;  // seconds
constexpr double kLatest = 1e11;  // far beyond the epoch's seconds, and below its milliseconds
constexpr int kProvingSteps = 16;
constexpr int kToleratedFaults = 2;

}  // namespace

void FrameClock::check(double time) {
    if (!(std::abs(time) < kLatest)) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frame's time is ", time, "; give it in seconds");
    }
    const std::optional<double> before = std::exchange(last_, time);
    if (!before || good_in_a_row_ == kProvingSteps) return;
    const double step = time - *before;
    if (step >= kShortestStep && step <= kLongestStep) {
        ++good_in_a_row_;
        return;
    }
    good_in_a_row_ = 0;
    if (faults_ < kToleratedFaults) {
        ++faults_;
    } else if (step > kLongestStep) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frames are ", step, " s apart, too far to count at ",
             "lines; give their time in seconds and several a second, or leave the lines out");
    } else {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frames' time does not advance, so nothing can be ",
             "counted at lines; give each its own, in seconds with their fraction, as a double");
    }
}

}  // namespace edgecount
