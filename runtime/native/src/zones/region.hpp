// Which pixels a zone holds, and how much of each cell. A pixel belongs where its centre lies.
#pragma once

#include <vector>

#include "geometry/grid.hpp"
#include "geometry/point.hpp"

namespace edgecount {

using Ring = std::vector<Point>;
using Polygon = std::vector<Ring>;  // an outline, and then its holes

struct Bounds {
    double left, top, right, bottom;

    [[nodiscard]] Bounds joined(const Bounds& other) const {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
};
Bounds bounds_of(const std::vector<Polygon>& polygons);
// The pixels of an image that `box` reaches into.
Box pixels_within(const Bounds& box, Size image);
std::vector<Polygon> stretched(std::vector<Polygon> polygons, Point by);

// Part of one row, of pixels or of cells.
struct Run {
    int row, start, stop;
    float weight = 1;  // the share of each cell's pixels that is inside
};

// Some of one region's runs.
struct Runs {
    const Run *first, *last;

    [[nodiscard]] const Run* begin() const { return first; }
    [[nodiscard]] const Run* end() const { return last; }
};

// Kept as runs, so that its memory grows with its outline and not with its area.
class Region {
  public:
    Region() = default;
    // `pixels` may overlap, and come in any order. Cells are `stride` pixels wide and high.
    Region(std::vector<Run> pixels, Size image, int stride);

    [[nodiscard]] bool holds(int x, int y) const;
    [[nodiscard]] bool touches(const Box& window) const;
    [[nodiscard]] const std::vector<Run>& pixels() const { return pixels_; }
    // The runs of cells in the rows from `top` up to `bottom`.
    [[nodiscard]] Runs cells(int top, int bottom) const;
    [[nodiscard]] size_t memory() const {
        return sizeof(Run) * (pixels_.capacity() + cells_.capacity());
    }

  private:
    std::vector<Run> pixels_, cells_;
};

// The pixels of an image that lie in any of the polygons.
std::vector<Run> rasterise(const std::vector<Polygon>& polygons, Size image);
// The most runs that `rasterise` can give, which takes no time to work out.
double most_runs(const std::vector<Polygon>& polygons, Size image);

}  // namespace edgecount
