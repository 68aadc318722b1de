// Refusing times by which nothing can be tracked: constant, coarse, or not in seconds.
#pragma once

#include <optional>

namespace edgecount {

// At the start of a stream such times are a mistake in the set-up. Once the clock has proven
// itself they are a pause or a burst, which only lowers the coverage.
class FrameClock {
  public:
    // Throws for a frame that must not be counted.
    void check(double time);

  private:
    std::optional<double> last_;
    int faults_ = 0, good_in_a_row_ = 0;
};

}  // namespace edgecount
