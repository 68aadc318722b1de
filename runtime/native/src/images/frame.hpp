// From the caller's frame to the network's tiles: checking, resizing and colour conversion.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "edgecount.h"
#include "geometry/grid.hpp"
#include "images/resize.hpp"

namespace edgecount {

class GpuFrames;

// A frame whose every row is known to lie inside the caller's buffers.
struct Frame {
    int format = EDGECOUNT_RGB;
    Size size;
    std::array<Plane, 3> planes;
    bool is_on_gpu = false;
    GpuFrames* gpu = nullptr;  // if that has taken it: ask it to fetch what is read of the planes
};

Frame checked_frame(const edgecount_frame& frame);

// Cuts RGB tiles out of frames of one format and size. It never holds a whole image.
class TileReader {
  public:
    TileReader(int format, Size original, Size scaled);

    // Writes `window` of the scaled image as RGB, at `corner` in an input of this shape. All the
    // rest of that, and what lies beyond the image's edge, gets the grey of `padding`.
    void fill(const Frame& frame, const Box& window, uint8_t* input, Size shape, Size corner = {},
              uint8_t padding = 0);

    // No fewer bytes than a reader holds.
    static size_t memory(Size original, Size scaled);

  private:
    void read_colour(int y, int left, int right);

    int format_;
    Size scaled_;
    std::vector<Resizer> planes_;
    std::vector<uint8_t> blue_, red_;  // one row's colour differences, repeated for each pixel
};

}  // namespace edgecount
