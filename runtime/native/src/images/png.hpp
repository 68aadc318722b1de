// Decoding a PNG file, which is how a bundle stores the scenes of its self-test.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "edgecount.h"
#include "geometry/grid.hpp"

namespace edgecount {

struct Picture {
    Size size;
    std::vector<uint8_t> rgb;

    [[nodiscard]] edgecount_frame frame() const {
        return {EDGECOUNT_RGB, size.width, size.height, {{rgb.data(), rgb.size(), 0}, {}, {}}, 0};
    }
};

// Transparent pixels are black. Throws with `status` if it cannot be decoded in `most_bytes`, or
// if its 8-bit pixels would not show what it holds.
Picture read_png(const std::string& path, size_t most_bytes, edgecount_status status);

}  // namespace edgecount
