// Tile geometry, in pixels of the image as the network sees it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace edgecount {

struct Size {
    int width = 0, height = 0;

    [[nodiscard]] size_t pixels() const {
        return static_cast<size_t>(width) * static_cast<size_t>(height);
    }
    bool operator==(const Size& other) const {
        return width == other.width && height == other.height;
    }
    bool operator!=(const Size& other) const { return !(*this == other); }
};

// Whole pixels or cells; `right` and `bottom` are just outside.
struct Box {
    int left = 0, top = 0, right = 0, bottom = 0;

    [[nodiscard]] Size size() const { return {right - left, bottom - top}; }
    [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
    [[nodiscard]] Box within(const Box& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    [[nodiscard]] Box joined(const Box& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    [[nodiscard]] bool holds(double x, double y) const {
        return x >= left && x < right && y >= top && y < bottom;
    }
    bool operator==(const Box& other) const {
        return left == other.left && top == other.top && size() == other.size();
    }
};

inline Box box_of(Size image) { return {0, 0, image.width, image.height}; }

// One axis of a tile: what the network sees, and the core whose results are kept.
struct Span {
    int start, stop, core_start, core_stop;
};

struct Tile {
    Span x, y;

    [[nodiscard]] Box window() const { return {x.start, y.start, x.stop, y.stop}; }
    [[nodiscard]] Box core() const {
        return {x.core_start, y.core_start, x.core_stop, y.core_stop};
    }
};

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

// What a network demands of its tiles. `halo` is a multiple of `alignment`.
struct Grid {
    int alignment = 1, halo = 0;

    [[nodiscard]] int smallest_tile() const { return 2 * halo + alignment; }
    [[nodiscard]] int padded(int length) const { return round_up(length, alignment); }
    // The tile side to use when `side` is asked for.
    [[nodiscard]] int fit(int length, int side) const {
        return std::min(side - side % alignment, padded(length));
    }
    [[nodiscard]] int tiles_along(int length, int side) const;
    // Cores that cover 0 to `length` once. The last tile slides inward to end at the padded edge.
    [[nodiscard]] std::vector<Span> spans(int length, int side) const;
    // Tiles of one shape that cover `area`, in reading order.
    [[nodiscard]] std::vector<Tile> tiles(const Box& area, Size shape) const;
    // The tile shapes that are worth trying on an image, those that do the least work first.
    [[nodiscard]] std::vector<Size> shapes_by_work(Size image) const;
};

}  // namespace edgecount
