// A place or a direction in an image. Products and quotients are taken axis by axis.
#pragma once

#include <cmath>

namespace edgecount {

struct Point {
    double x, y;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, Point b) { return {a.x * b.x, a.y * b.y}; }
inline Point operator/(Point a, Point b) { return {a.x / b.x, a.y / b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point a) { return std::hypot(a.x, a.y); }

}  // namespace edgecount
