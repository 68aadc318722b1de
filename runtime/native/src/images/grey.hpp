// The brightness of every so many of a frame's pixels, with none averaged, to judge it by.
#pragma once

#include <cstdint>
#include <vector>

#include "images/frame.hpp"

namespace edgecount {

// Some whole rows of a sample.
struct GreyRows {
    const uint8_t* values;
    Size size;

    [[nodiscard]] const uint8_t* row(int y) const { return values + Size{size.width, y}.pixels(); }
    [[nodiscard]] GreyRows without_captions() const;
};

// Of `count` evenly spaced samples along `length` pixels, the pixel that one takes.
inline size_t sampled_place(int sample, int count, int length) {
    const double step = 1 / (static_cast<double>(count) / length);  // it rounds as OpenCV's does
    return static_cast<size_t>(std::min(static_cast<int>(sample * step), length - 1));
}

class GreySampler {
  public:
    explicit GreySampler(Size frame);

    static Size sample_size(Size frame);
    // Valid until the next call.
    GreyRows sample(const Frame& frame);

  private:
    Size size_;
    std::vector<size_t> columns_;
    std::vector<uint8_t> values_;
};

}  // namespace edgecount
