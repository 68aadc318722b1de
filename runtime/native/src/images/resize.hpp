// Resizing one plane of a frame, a row at a time. A pixel's value depends only on its place in the
// whole image, so tiles agree wherever they overlap.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/grid.hpp"

namespace edgecount {

struct Plane {
    const uint8_t* data = nullptr;
    size_t stride = 0;
};

// The factor that is really used for `scale`, and the size that it gives.
double snapped_scale(double scale);
Size scaled_size(Size size, double scale);

// Halves the plane for as long as it is twice too large, and then interpolates bilinearly.
class Resizer {
  public:
    Resizer(Size from, Size to, int channels);

    // Begins a window: the columns from `left` up to `right` of the resized plane.
    void start(Plane plane, int left, int right);
    // The window's part of one row, valid until the next call.
    const uint8_t* row(int y);

    // No fewer bytes than a resizer holds.
    static size_t memory(Size from, Size to, int channels);

  private:
    // Two neighbouring pixels to blend. The second has `weight` parts in 256, in steps of 8.
    struct Tap {
        int first;
        uint16_t weight;
    };
    // The last even row and the last odd row of the plane after some halvings.
    struct Level {
        std::array<std::vector<uint8_t>, 2> rows;
        std::array<int, 2> numbers;
    };

    static std::vector<Tap> taps(int from, int to);
    const uint8_t* halved_row(size_t halvings, int y);

    size_t channels_;
    Size halved_;
    bool interpolates_ = false;
    std::vector<Level> levels_;
    std::vector<Tap> across_, down_;
    std::vector<uint16_t> blended_;
    std::vector<uint8_t> result_;

    Plane plane_;
    size_t left_ = 0, width_ = 0;                // the window, in the resized plane
    size_t halved_left_ = 0, halved_width_ = 0;  // and what it needs of the halved one
};

}  // namespace edgecount
