// Noticing that the camera has moved, so that lines and zones no longer lie where they should.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "images/correlation.hpp"
#include "images/grey.hpp"

namespace edgecount {

// Nine overlapping parts of the view are compared with a reference. The camera has moved when most
// of them are found elsewhere, or when a view that it has kept is no longer found at all. That
// is costly, so between such checks one part keeps watch, and calls for one at once.
class MovementCheck {
  public:
    MovementCheck();

    static size_t memory();

    // Whether the camera is out of place by this frame, which is given without its captions.
    bool has_moved(const GreyRows& grey, double time);

  private:
    using Parts = std::array<Spectrum, 9>;

    void shrink(const GreyRows& grey);
    void describe(size_t part);
    bool is_in_doubt();
    void adopt();
    void compare(double time);

    PhaseCorrelator correlator_;
    std::vector<float> thumbnail_;
    Parts reference_, parts_;
    bool has_reference_ = false, moved_ = false;
    bool has_landmarks_ = false;     // a later frame has matched the reference
    std::optional<size_t> lookout_;  // the part that matched best, in place, at the last check
    double checked_ = -HUGE_VAL, displaced_since_ = HUGE_VAL;
};

}  // namespace edgecount
