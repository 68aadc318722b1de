// A second opinion on each bay, from a small network that sees the bay straightened.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "images/resize.hpp"
#include "zones/region.hpp"

namespace edgecount {

// A bay with what lies around it, two bays wide and two long, as its image's tiles pass.
class Patch {
  public:
    static constexpr int kSide = 32;
    using Pixels = std::array<uint8_t, 3 * size_t{kSide} * kSide>;

    // Nothing unless the bay has four corners, and enough pixels.
    static std::optional<Patch> of(const Ring& corners);

    // Fills in what the tile's core shows. The first of its RGB pixels is at `rgb.data`.
    void sample(const Tile& tile, const Plane& rgb);
    [[nodiscard]] const Pixels& pixels() const { return pixels_; }

  private:
    Point centre_{}, across_{}, down_{};
    Pixels pixels_{};  // black outside the image
};

class BayReader {
  public:
    // The file is float16: for each layer, rows x columns x inputs x outputs, and then the biases.
    explicit BayReader(const std::string& file);

    [[nodiscard]] size_t memory() const;
    // That the bay is taken.
    double log_odds(const Patch& patch);

  private:
    std::vector<float> weights_, inputs_, outputs_;
};

}  // namespace edgecount
