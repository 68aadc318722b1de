#include "images/grey.hpp"

#include <cmath>

#include "backends/gpu_frames.hpp"

namespace edgecount {

GreyRows GreyRows::without_captions() const {
    constexpr double share = 0.12;  // of the height, at each end, where a camera prints its clock
    const auto margin = static_cast<int>(std::nearbyint(share * size.height));
    return {row(margin), {size.width, size.height - 2 * margin}};
}

Size GreySampler::sample_size(Size frame) {
    constexpr int widest = 640;
    const int step = divide_up(frame.width, widest);
    return {divide_up(frame.width, step), divide_up(frame.height, step)};
}

GreySampler::GreySampler(Size frame) : size_(sample_size(frame)), values_(size_.pixels()) {
    for (int x = 0; x < size_.width; ++x) {
        columns_.push_back(sampled_place(x, size_.width, frame.width));
    }
}

GreyRows GreySampler::sample(const Frame& frame) {
    if (frame.gpu != nullptr) frame.gpu->fetch_grey();
    const bool coloured = frame.format == EDGECOUNT_RGB || frame.format == EDGECOUNT_BGR;
    const size_t red = frame.format == EDGECOUNT_RGB ? 0 : 2;
    const Plane& plane = frame.planes[0];
    uint8_t* out = values_.data();
    for (int y = 0; y < size_.height; ++y) {
        const uint8_t* row =
            plane.data + sampled_place(y, size_.height, frame.size.height) * plane.stride;
        if (!coloured) {
            for (const size_t x : columns_) *out++ = row[x];
            continue;
        }
        for (const size_t x : columns_) {
            const uint8_t* pixel = row + 3 * x;  // BT.601, in multiples of 2^-15
            const int sum = 9798 * pixel[red] + 19235 * pixel[1] + 3735 * pixel[2 - red];
            *out++ = static_cast<uint8_t>((sum + (1 << 14)) >> 15);
        }
    }
    return {values_.data(), size_};
}

}  // namespace edgecount
