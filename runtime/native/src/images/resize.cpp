#include "images/resize.hpp"

#include <cmath>

#include "system/error.hpp"
#include "system/vectorised.hpp"

namespace edgecount {
namespace {

constexpr double kNearlyOne = 0.02;
constexpr double kLongestScaledSide = 1 << 20;
constexpr double kMostScaledPixels = 4e9;

template <size_t Channels>
[[gnu::always_inline]] inline void halve(const uint8_t* __restrict upper,
                                         const uint8_t* __restrict lower, uint8_t* __restrict out,
                                         size_t width) {
    for (size_t x = 0; x < width; ++x) {
        for (size_t channel = 0; channel < Channels; ++channel) {
            const size_t at = 2 * x * Channels + channel;
            const auto sum = static_cast<uint16_t>(upper[at] + upper[at + Channels] + lower[at] +
                                                   lower[at + Channels] + 2);
            out[x * Channels + channel] = static_cast<uint8_t>(sum / 4);
        }
    }
}

EDGECOUNT_VECTORISED void halve_rows(const uint8_t* upper, const uint8_t* lower, uint8_t* out,
                                     size_t width, size_t channels) {
    if (channels == 1) halve<1>(upper, lower, out, width);
    if (channels == 2) halve<2>(upper, lower, out, width);
    if (channels == 3) halve<3>(upper, lower, out, width);
}

EDGECOUNT_VECTORISED void blend_rows(const uint8_t* __restrict upper,
                                     const uint8_t* __restrict lower, uint16_t weight,
                                     uint16_t* __restrict out, size_t values) {
    for (size_t at = 0; at < values; ++at) {
        out[at] = static_cast<uint16_t>(upper[at] * (256 - weight) + lower[at] * weight);
    }
}

// `row` begins at the column `left`, and has a spare pixel at its end, which gets no weight.
template <size_t Channels, class Tap>
void blend_columns(const uint16_t* __restrict row, size_t left, const Tap* __restrict taps,
                   uint8_t* __restrict out, size_t width) {
    for (size_t x = 0; x < width; ++x) {
        const uint16_t* pixel = row + (static_cast<size_t>(taps[x].first) - left) * Channels;
        const uint32_t weight = taps[x].weight;
        for (size_t channel = 0; channel < Channels; ++channel) {
            const uint32_t sum =
                pixel[channel] * (256 - weight) + pixel[channel + Channels] * weight;
            out[x * Channels + channel] = static_cast<uint8_t>((sum + 32768) >> 16U);
        }
    }
}

}  // namespace

double snapped_scale(double scale) { return std::abs(scale - 1) <= kNearlyOne ? 1 : scale; }

Size scaled_size(Size size, double scale) {
    // nearbyint sends a half to the even side.
    const double width = std::max(std::nearbyint(size.width * snapped_scale(scale)), 1.0);
    const double height = std::max(std::nearbyint(size.height * snapped_scale(scale)), 1.0);
    if (std::max(width, height) > kLongestScaledSide || width * height > kMostScaledPixels) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "a frame of ", size.width, "x", size.height,
             " has too many pixels at scale ", scale, "; lower the scale");
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

Resizer::Resizer(Size from, Size to, int channels)
    : channels_(static_cast<size_t>(channels)), halved_(from) {
    while (halved_.width >= 2 * to.width && halved_.height >= 2 * to.height) {
        halved_ = {halved_.width / 2, halved_.height / 2};
        const std::vector<uint8_t> row(static_cast<size_t>(halved_.width) * channels_);
        levels_.push_back({{row, row}, {}});
    }
    interpolates_ = halved_ != to;
    if (!interpolates_) return;
    across_ = taps(halved_.width, to.width);
    down_ = taps(halved_.height, to.height);
    blended_.resize(static_cast<size_t>(halved_.width + 1) * channels_);
    result_.resize(static_cast<size_t>(to.width) * channels_);
}

size_t Resizer::memory(Size from, Size to, int channels) {
    const auto rows =
        static_cast<size_t>(channels) * static_cast<size_t>(4 * from.width + to.width);
    return rows + sizeof(Tap) * static_cast<size_t>(to.width + to.height);
}

std::vector<Resizer::Tap> Resizer::taps(int from, int to) {
    std::vector<Tap> found;
    found.reserve(static_cast<size_t>(to));
    const double step = static_cast<double>(from) / to;
    for (int index = 0; index < to; ++index) {
        const double place = std::clamp((index + 0.5) * step - 0.5, 0.0, from - 1.0);
        const int first = static_cast<int>(place);
        found.push_back({first, static_cast<uint16_t>(std::nearbyint((place - first) * 32) * 8)});
    }
    return found;
}

void Resizer::start(Plane plane, int left, int right) {
    plane_ = plane;
    halved_left_ = left_ = static_cast<size_t>(left);
    halved_width_ = width_ = static_cast<size_t>(right - left);
    if (interpolates_) {
        const int stop = std::min(across_[left_ + width_ - 1].first + 2, halved_.width);
        halved_left_ = static_cast<size_t>(across_[left_].first);
        halved_width_ = static_cast<size_t>(stop) - halved_left_;
    }
    for (Level& level : levels_) level.numbers = {-1, -1};
}

const uint8_t* Resizer::row(int y) {
    if (!interpolates_) return halved_row(levels_.size(), y);
    const Tap tap = down_[static_cast<size_t>(y)];
    const uint8_t* upper = halved_row(levels_.size(), tap.first);
    const uint8_t* lower = halved_row(levels_.size(), std::min(tap.first + 1, halved_.height - 1));
    blend_rows(upper, lower, tap.weight, blended_.data(), halved_width_ * channels_);
    const auto blend = channels_ == 1   ? blend_columns<1, Tap>
                       : channels_ == 2 ? blend_columns<2, Tap>
                                        : blend_columns<3, Tap>;
    blend(blended_.data(), halved_left_, &across_[left_], result_.data(), width_);
    return result_.data();
}

const uint8_t* Resizer::halved_row(size_t halvings, int y) {
    const size_t still_to_come = levels_.size() - halvings;
    if (halvings == 0) {
        const size_t left = halved_left_ << still_to_come;
        return plane_.data + static_cast<size_t>(y) * plane_.stride + left * channels_;
    }
    Level& level = levels_[halvings - 1];
    const auto slot = static_cast<size_t>(y % 2);
    if (level.numbers[slot] != y) {
        const uint8_t* upper = halved_row(halvings - 1, 2 * y);
        const uint8_t* lower = halved_row(halvings - 1, 2 * y + 1);
        halve_rows(upper, lower, level.rows[slot].data(), halved_width_ << still_to_come,
                   channels_);
        level.numbers[slot] = y;
    }
    return level.rows[slot].data();
}

}  // namespace edgecount
