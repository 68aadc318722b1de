#include "zones/bay_reader.hpp"

#include "system/error.hpp"
#include "system/vectorised.hpp"

namespace edgecount {
namespace {

constexpr double kLeastArea = 36;     // pixels
constexpr size_t kMostValues = 4096;  // in any layer's maps

// A convolution, with ReLU before it. A kernel of 3 is padded with zeros.
struct Layer {
    size_t kernel, stride, inputs, outputs;

    [[nodiscard]] size_t weights() const { return kernel * kernel * inputs * outputs; }
};
constexpr std::array<Layer, 7> kLayers{{{3, 2, 3, 16},
                                        {3, 2, 16, 32},
                                        {3, 1, 32, 32},
                                        {3, 2, 32, 48},
                                        {3, 1, 48, 48},
                                        {4, 1, 48, 64},
                                        {1, 1, 64, 1}}};

float from_half(uint8_t low, uint8_t high) {
    const int exponent = high / 4 % 32, fraction = high % 4 * 256 + low;
    const auto digits = static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction);
    return std::ldexp(high < 128 ? digits : -digits, exponent - 25);
}

EDGECOUNT_VECTORISED void add_products(const float* __restrict pixel,
                                       const float* __restrict weights, float* __restrict sums,
                                       size_t inputs, size_t outputs) {
    for (size_t input = 0; input < inputs; ++input, weights += outputs) {
        if (pixel[input] <= 0) continue;
        for (size_t at = 0; at < outputs; ++at) sums[at] += pixel[input] * weights[at];
    }
}

// Returns the side of the maps that it writes.
size_t convolve(const Layer& layer, const float* weights, const float* in, size_t side,
                float* out) {
    const size_t edge = layer.kernel == 3 ? 1 : 0;
    const size_t count = (side + 2 * edge - layer.kernel) / layer.stride + 1;
    for (size_t place = 0; place < count * count; ++place, out += layer.outputs) {
        std::copy_n(weights + layer.weights(), layer.outputs, out);
        for (size_t tap = 0; tap < layer.kernel * layer.kernel; ++tap) {
            const size_t y = place / count * layer.stride + tap / layer.kernel;
            const size_t x = place % count * layer.stride + tap % layer.kernel;
            if (std::min(x, y) < edge || std::max(x, y) >= side + edge) continue;
            add_products(in + ((y - edge) * side + x - edge) * layer.inputs,
                         weights + tap * layer.inputs * layer.outputs, out, layer.inputs,
                         layer.outputs);
        }
    }
    return count;
}

}  // namespace

// The steeper of its sides points downwards.
std::optional<Patch> Patch::of(const Ring& corners) {
    if (corners.size() != 4) return std::nullopt;
    Point across = (corners[1] - corners[0] + corners[2] - corners[3]) * 0.5;
    Point down = (corners[3] - corners[0] + corners[2] - corners[1]) * 0.5;
    if (std::abs(cross(across, down)) < kLeastArea) return std::nullopt;
    if (std::abs(across.y) * length(down) > std::abs(down.y) * length(across)) {
        std::swap(across, down);
    }
    Patch patch;
    patch.centre_ = (corners[0] + corners[1] + corners[2] + corners[3]) * 0.25;
    patch.down_ = down * (down.y < 0 ? -1 : 1);
    patch.across_ = across * (cross(across, patch.down_) < 0 ? -1 : 1);
    return patch;
}

// Whole pixels leave no seam.
void Patch::sample(const Tile& tile, const Plane& rgb) {
    const Box core = tile.core();
    const double reach = length(across_) + length(down_);
    if (centre_.x + reach < core.left || centre_.x - reach > core.right ||
        centre_.y + reach < core.top || centre_.y - reach > core.bottom) {
        return;
    }
    const auto step = [](int index) { return (index + 0.5) * 2 / kSide - 1; };
    uint8_t* out = pixels_.data();
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column, out += 3) {
            const Point place = centre_ + across_ * step(column) + down_ * step(row);
            if (!core.holds(place.x, place.y)) continue;
            const auto x = static_cast<size_t>(static_cast<int>(place.x) - tile.x.start);
            const auto y = static_cast<size_t>(static_cast<int>(place.y) - tile.y.start);
            std::copy_n(rgb.data + y * rgb.stride + 3 * x, 3, out);
        }
    }
}

BayReader::BayReader(const std::string& file) : inputs_(kMostValues), outputs_(kMostValues) {
    size_t count = 0;
    for (const Layer& layer : kLayers) count += layer.weights() + layer.outputs;
    if (file.size() < 2 * count) {
        fail(EDGECOUNT_BAD_BUNDLE, "the bundle's bay reader is too short; export the model again");
    }
    weights_.reserve(count);
    for (size_t at = 0; at < 2 * count; at += 2) {
        weights_.push_back(
            from_half(static_cast<uint8_t>(file[at]), static_cast<uint8_t>(file[at + 1])));
    }
}

size_t BayReader::memory() const { return sizeof(float) * (weights_.size() + 2 * kMostValues); }

double BayReader::log_odds(const Patch& patch) {
    std::transform(patch.pixels().begin(), patch.pixels().end(), inputs_.begin(),
                   [](uint8_t level) { return static_cast<float>(level) * (1.0F / 255); });
    const float* weights = weights_.data();
    size_t side = Patch::kSide;
    for (const Layer& layer : kLayers) {
        side = convolve(layer, weights, inputs_.data(), side, outputs_.data());
        weights += layer.weights() + layer.outputs;
        inputs_.swap(outputs_);
    }
    return inputs_[0];
}

}  // namespace edgecount
