// Telling that part of a fixed camera's picture has not changed, so that its last result stands.
#pragma once

#include <array>
#include <vector>

#include "images/frame.hpp"

namespace edgecount {

// Compares each frame with the one that was counted last, so a slow drift adds up.
class Stillness {
  public:
    // For frames of one size and format, which are counted at this scale.
    Stillness(Size frame, double scale);

    static size_t memory(Size frame, double scale);

    // Whether `area` is as it was. If it is not, the caller must count this frame.
    bool holds(const Frame& frame, double time, const Box& area);
    void forget() { last_.clear(); }

  private:
    using Block = std::array<uint8_t, 3>;  // its brightness, and two colour differences
    struct Tap {
        size_t first, second;
        int weight;  // of the second, in 256ths
    };

    static Tap tap(int sample, int samples, int start, int stop);
    void average(const Plane& plane, size_t channels, const Box& part, Size blocks, size_t first);

    double scale_, since_ = 0;
    Box area_;
    std::vector<Block> blocks_, last_;
    std::vector<Tap> columns_;
};

}  // namespace edgecount
