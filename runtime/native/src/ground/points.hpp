// The ground, from four or more points whose pixels and metres are both known.
#pragma once

#include <vector>

#include "geometry/grid.hpp"
#include "geometry/matrix.hpp"
#include "geometry/point.hpp"

namespace edgecount {

struct GroundPoint {
    Point pixel, metres;
};

// From east, north, up and 1 to x, y and 1, times a depth.
using Projection = Matrix<3, 4>;

// Why these points give no plane, or null.
const char* ground_fault(const std::vector<GroundPoint>& points);
// The camera that shows them so in a picture of this size. Its metres start at their middle.
Projection projection_of(const std::vector<GroundPoint>& points, Size picture);

}  // namespace edgecount
