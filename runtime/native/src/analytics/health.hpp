// Telling that a camera cannot see, so that its frames are gaps and not counts of zero.
#pragma once

#include <vector>

#include "images/grey.hpp"

namespace edgecount {

// Judges frames of one size in turn.
class CameraHealth {
  public:
    explicit CameraHealth(Size frame);

    static size_t memory(Size frame);

    // Why this frame cannot be counted, or null. No sensor gives exactly the same picture for
    // `frozen_after` seconds, however still the scene; 0 is for a recording, which may.
    const char* gap_reason(const Frame& frame, const GreyRows& grey, double time,
                           double frozen_after);
    void forget() { last_.clear(); }

  private:
    const char* blankness(const GreyRows& grey);
    Size average_cells(const GreyRows& grey, int side);
    void find_edges(Size cells);

    std::vector<float> cells_, edges_;
    std::vector<uint8_t> last_;
    double changed_ = 0;
};

}  // namespace edgecount
