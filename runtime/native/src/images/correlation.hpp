// Phase correlation: how far one patch of a picture lies from another.
#pragma once

#include <complex>
#include <vector>

#include "geometry/grid.hpp"
#include "geometry/point.hpp"

namespace edgecount {

using Spectrum = std::vector<std::complex<float>>;

struct Match {
    Point shift;      // of the second, in pixels; NaN if either patch is plain
    double strength;  // up to 1, for the same patch
};

class PhaseCorrelator {
  public:
    static constexpr Size kPatch{128, 96};  // each a power of two, or three times one

    PhaseCorrelator();

    // Writes the phases of a patch whose rows are `stride` apart.
    void describe(const float* patch, size_t stride, Spectrum& phases);
    Match match(const Spectrum& first, const Spectrum& second);

  private:
    void transform(Spectrum& values, Size size);

    std::vector<float> window_;
    Spectrum product_, scratch_;
};

}  // namespace edgecount
