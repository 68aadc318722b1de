#include "geometry/grid.hpp"

namespace edgecount {
namespace {

constexpr int kSizeStep = 64;
constexpr int kLongestTile = 4096;
// Larger tiles fall out of the CPU's caches, and lose more than their smaller halo share saves.
constexpr size_t kLargestTilePixels = 2'400'000;

// For each number of tiles along `length`, the shortest side that gives it, in rising order.
// No core is narrower than the halo, since nearly all the work would then be wasted.
std::vector<int> useful_sides(const Grid& grid, int length) {
    const int step = round_up(kSizeStep, grid.alignment);
    const int shortest = round_up(std::max(3 * grid.halo, grid.smallest_tile()), step);
    std::vector<int> sides;
    for (int side = shortest; side <= std::max(kLongestTile, 2 * shortest); side += step) {
        const int fitted = grid.fit(length, side);
        if (sides.empty() ||
            grid.tiles_along(length, fitted) < grid.tiles_along(length, sides.back())) {
            sides.push_back(fitted);
        }
    }
    return sides;
}

Span shifted(const Span& span, int by) {
    return {span.start + by, span.stop + by, span.core_start + by, span.core_stop + by};
}

}  // namespace

int Grid::tiles_along(int length, int side) const {
    const int beyond_first = padded(length) - side;
    return beyond_first > 0 ? 1 + divide_up(beyond_first, side - 2 * halo) : 1;
}

std::vector<Span> Grid::spans(int length, int side) const {
    const int count = tiles_along(length, side);
    std::vector<Span> found;
    int core_start = 0;
    for (int index = 0; index < count; ++index) {
        const int start = std::min(index * (side - 2 * halo), padded(length) - side);
        const int core_stop = index == count - 1 ? length : start + side - halo;
        found.push_back({start, start + side, core_start, core_stop});
        core_start = core_stop;
    }
    return found;
}

std::vector<Tile> Grid::tiles(const Box& area, Size shape) const {
    const std::vector<Span> columns = spans(area.size().width, shape.width);
    std::vector<Tile> found;
    for (const Span& y : spans(area.size().height, shape.height)) {
        for (const Span& x : columns)
            found.push_back({shifted(x, area.left), shifted(y, area.top)});
    }
    return found;
}

std::vector<Size> Grid::shapes_by_work(Size image) const {
    const std::vector<int> widths = useful_sides(*this, image.width);
    const std::vector<int> heights = useful_sides(*this, image.height);
    const size_t largest = std::max(kLargestTilePixels, 4 * Size{widths[0], heights[0]}.pixels());
    std::vector<Size> shapes;
    for (const int width : widths) {
        for (const int height : heights) {
            if (Size{width, height}.pixels() <= largest) shapes.push_back({width, height});
        }
    }
    const auto work = [&](Size shape) {
        return static_cast<double>(shape.pixels()) * tiles_along(image.width, shape.width) *
               tiles_along(image.height, shape.height);
    };
    std::stable_sort(shapes.begin(), shapes.end(),
                     [&](Size a, Size b) { return work(a) < work(b); });
    return shapes;
}

}  // namespace edgecount
