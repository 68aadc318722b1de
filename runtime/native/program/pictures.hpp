// Reading picture files for the program. The library itself takes only frames.
#pragma once

#include <string>

#include "images/png.hpp"

namespace edgecount {

// A JPEG, a PNG, or a binary PPM or PGM, upright and in RGB, if it fits in `most_bytes`.
// A JPEG keeps its size, but not the detail that counting it at `scale` would halve away.
Picture read_picture(const std::string& path, size_t most_bytes, double scale);

}  // namespace edgecount
