#include "detection/stillness.hpp"

#include <cmath>

#include "backends/gpu_frames.hpp"

namespace edgecount {
namespace {

constexpr int kBlock = 8;  // of the network's pixels a side, whose mean is compared
// Levels of 255. Video stores colour coarsely, so a block's is the noisier.
constexpr int kBrightnessTolerance = 10, kColourTolerance = 15;
constexpr double kRefresh = 5;  // seconds, so that faint changes cannot leave a stale result

Size blocks_of(Size area, double scale) {
    return {static_cast<int>(std::ceil(area.width * scale / kBlock)),
            static_cast<int>(std::ceil(area.height * scale / kBlock))};
}

std::array<uint8_t, 3> as_ycrcb(int red, int green, int blue) {
    const int y = (4899 * red + 9617 * green + 1868 * blue + 8192) >> 14;
    const auto colour = [](int scaled) {
        return static_cast<uint8_t>(std::clamp((scaled + (257 << 13)) >> 14, 0, 255));
    };
    return {static_cast<uint8_t>(y), colour(11682 * (red - y)), colour(9241 * (blue - y))};
}

}  // namespace

Stillness::Stillness(Size frame, double scale) : scale_(scale) {
    const Size most = blocks_of(frame, scale);
    blocks_.reserve(most.pixels());
    last_.reserve(most.pixels());
    columns_.reserve(2 * static_cast<size_t>(most.width));
}

size_t Stillness::memory(Size frame, double scale) {
    const Size most = blocks_of(frame, scale);
    return 2 * (most.pixels() * sizeof(Block) + static_cast<size_t>(most.width) * sizeof(Tap));
}

bool Stillness::holds(const Frame& frame, double time, const Box& area) {
    if (frame.gpu != nullptr) frame.gpu->fetch(area);
    const Size blocks = blocks_of(area.size(), scale_);
    const Box half{area.left / 2, area.top / 2, divide_up(area.right, 2),
                   divide_up(area.bottom, 2)};
    const bool coloured = frame.format == EDGECOUNT_RGB || frame.format == EDGECOUNT_BGR;
    blocks_.assign(blocks.pixels(), {});
    average(frame.planes[0], coloured ? 3 : 1, area, blocks, 0);
    if (frame.format == EDGECOUNT_NV12) average(frame.planes[1], 2, half, blocks, 1);
    for (size_t plane = 1; frame.format == EDGECOUNT_I420 && plane < 3; ++plane) {
        average(frame.planes[plane], 1, half, blocks, plane);
    }
    if (coloured) {
        const size_t red = frame.format == EDGECOUNT_RGB ? 0 : 2;
        for (Block& block : blocks_) block = as_ycrcb(block[red], block[1], block[2 - red]);
    }
    const auto alike = [](const Block& a, const Block& b) {
        return std::abs(a[0] - b[0]) <= kBrightnessTolerance &&
               std::max(std::abs(a[1] - b[1]), std::abs(a[2] - b[2])) <= kColourTolerance;
    };
    if (time > since_ && time - since_ < kRefresh - 1e-3 && area == area_ &&
        std::equal(blocks_.begin(), blocks_.end(), last_.begin(), last_.end(), alike)) {
        return true;
    }
    last_.swap(blocks_);
    area_ = area;
    since_ = time;
    return false;
}

Stillness::Tap Stillness::tap(int sample, int samples, int start, int stop) {
    const double exact = start + (sample + 0.5) * (stop - start) / samples - 0.5;
    const double place = std::clamp<double>(exact, start, stop - 1);
    return {static_cast<size_t>(place), static_cast<size_t>(std::ceil(place)),
            static_cast<int>((place - std::floor(place)) * 256)};
}

// A block is the mean of four samples, each of which blends four pixels.
void Stillness::average(const Plane& plane, size_t channels, const Box& part, Size blocks,
                        size_t first) {
    columns_.clear();
    for (int x = 0; x < 2 * blocks.width; ++x) {
        columns_.push_back(tap(x, 2 * blocks.width, part.left, part.right));
    }
    auto block = blocks_.begin();
    for (int y = 0; y < 2 * blocks.height; y += 2) {
        const Tap upper = tap(y, 2 * blocks.height, part.top, part.bottom);
        const Tap lower = tap(y + 1, 2 * blocks.height, part.top, part.bottom);
        for (size_t x = 0; x < columns_.size(); x += 2, ++block) {
            for (size_t channel = 0; channel < channels; ++channel) {
                const auto blend = [&](const uint8_t* row, const Tap& at) {
                    return row[at.first * channels] * (256 - at.weight) +
                           row[at.second * channels] * at.weight;
                };
                const auto across = [&](size_t number) {
                    const uint8_t* row = plane.data + number * plane.stride + channel;
                    return blend(row, columns_[x]) + blend(row, columns_[x + 1]);
                };
                const auto down = [&](const Tap& at) {
                    return across(at.first) * (256 - at.weight) + across(at.second) * at.weight;
                };
                (*block)[first + channel] =
                    static_cast<uint8_t>((down(upper) + down(lower) + (1 << 17)) >> 18);
            }
        }
    }
}

}  // namespace edgecount
