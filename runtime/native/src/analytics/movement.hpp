// Following a camera that drifts or sways, and noticing one that has moved away.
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
    // If it `follows`, a small shift that the parts agree on is no move.
    explicit MovementCheck(bool follows);

    static size_t memory();

    // The whole pixels by which the view has drifted in a frame of this size, unless it is lost.
    std::optional<Point> find_shift(const GreyRows& grey, Size frame, double time);
    // Whether that is too far for zones, which stay where they were drawn in the picture.
    [[nodiscard]] bool has_drifted() const;
    // Whether it has moved away without ever having rested, and so has no ground to keep to.
    [[nodiscard]] bool is_roving() const { return moved_ && !has_rested_; }

  private:
    using Parts = std::array<Spectrum, 9>;
    using Matches = std::array<Match, 9>;

    void shrink(const GreyRows& grey);
    void describe(size_t part);
    bool is_in_doubt();
    void adopt();
    void compare(double time);
    void follow(const Matches& matches);

    PhaseCorrelator correlator_;
    std::vector<float> thumbnail_;
    Parts reference_, parts_;
    std::vector<double> sure_;  // shifts, along one axis
    Point shift_{}, base_{};    // of the view since the start, now and at the reference
    Point lookout_at_{};
    bool follows_, has_reference_ = false, moved_ = false, has_rested_ = false;
    bool has_landmarks_ = false;     // a later frame has matched the reference
    std::optional<size_t> lookout_;  // the part that matched best, in place, at the last check
    double first_at_ = 0;            // of the first reference
    double checked_ = -HUGE_VAL, displaced_since_ = HUGE_VAL, fading_since_ = HUGE_VAL;
};

}  // namespace edgecount
