#include "images/damage.hpp"

#include <array>
#include <cmath>

#include "system/median.hpp"

namespace edgecount {
namespace {

constexpr double kSmearedShare = 0.12;  // of the height
constexpr int kWildestHues = 50;  // the usual change of a colour difference between two samples

// Whether the last good row is drawn out to the bottom. A plain band is a mask or a border.
bool is_smeared(const GreyRows& grey) {
    constexpr int apart = 4;
    const auto [width, height] = grey.size;
    if (std::min(width, height) < 2 * kSmallestJudged) return false;
    const uint8_t* last = grey.row(height - 1);
    int edges = 0;
    for (int x = apart; x < width; ++x) edges += std::abs(last[x] - last[x - apart]) >= 2 ? 1 : 0;
    if (edges <= 0.3 * (width - apart)) return false;
    const int top = height - static_cast<int>(std::nearbyint(kSmearedShare * height));
    const double across = mean_difference(last, last + apart, static_cast<size_t>(width - apart));
    const double down = mean_difference(grey.row(top), grey.row(top + apart),
                                        Size{width, height - top - apart}.pixels());
    return down <= std::clamp(0.08 * across, 0.25, 1.0);
}

const uint8_t* pixel_at(const Frame& frame, size_t x, size_t y) {
    return frame.planes[0].data + y * frame.planes[0].stride + 3 * x;
}

// That is the colour of memory that was never written.
bool ends_in_green(const Frame& frame) {
    for (int y = frame.size.height - 8; y < frame.size.height; ++y) {
        for (int x = frame.size.width - 32; x < frame.size.width; ++x) {
            const uint8_t* pixel = pixel_at(frame, static_cast<size_t>(x), static_cast<size_t>(y));
            if (pixel[0] > 1 || std::abs(pixel[1] - 135) > 1 || pixel[2] > 1) return false;
        }
    }
    return true;
}

bool has_band_of_random_hues(const Frame& frame) {
    constexpr int samples = 32, band = 8;
    const auto hue = [&](int x, int y, int channel) {
        const uint8_t* pixel = pixel_at(frame, sampled_place(x, samples, frame.size.width),
                                        sampled_place(y, samples, frame.size.height));
        return pixel[channel] - pixel[channel + 1];
    };
    for (int top = 0; top < samples; top += band) {
        std::array<int, size_t{2} * band*(samples - 1)> jumps{};
        auto jump = jumps.begin();
        for (int y = top; y < top + band; ++y) {
            for (int x = 1; x < samples; ++x) {
                for (const int channel : {0, 1}) {
                    *jump++ = std::abs(hue(x, y, channel) - hue(x - 1, y, channel));
                }
            }
        }
        if (median(jumps) > kWildestHues) return true;
    }
    return false;
}

}  // namespace

double mean_difference(const uint8_t* a, const uint8_t* b, size_t count) {
    uint64_t sum = 0;
    for (size_t at = 0; at < count; ++at) sum += static_cast<unsigned>(std::abs(a[at] - b[at]));
    return static_cast<double>(sum) / static_cast<double>(count);
}

bool is_garbled(const Frame& frame, const GreyRows& grey) {
    const bool has_hues = (frame.format == EDGECOUNT_RGB || frame.format == EDGECOUNT_BGR) &&
                          std::min(frame.size.width, frame.size.height) >= kSmallestJudged;
    return is_smeared(grey) ||
           (has_hues && (ends_in_green(frame) || has_band_of_random_hues(frame)));
}

}  // namespace edgecount
