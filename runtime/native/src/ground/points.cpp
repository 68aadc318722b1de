#include "ground/points.hpp"

#include <complex>

namespace edgecount {
namespace {

constexpr double kDegrees = 0.01;     // of latitude are a kilometre
constexpr double kThin = 0.015;       // of the points' length: less width than this is a line
constexpr double kThinButOne = 0.08;  // likewise for all but one, once all are as wide as long
constexpr double kClick = 2;          // pixels by which a careful person misses
constexpr double kSlack = 0.25, kSlackShare = 0.01;     // metres, and of the points' span
constexpr double kWidestLens = 0.3, kLongestLens = 30;  // in picture widths

using Points = std::vector<GroundPoint>;
using Side = Point GroundPoint::*;

struct Cloud {
    Point middle{0, 0};
    Matrix<2> scatter{};

    Cloud(const Points& points, Side side) {
        const auto count = static_cast<double>(points.size());
        for (const GroundPoint& point : points) middle = middle + point.*side * (1 / count);
        for (const GroundPoint& point : points) {
            const Point offset = point.*side - middle;
            add_equation(scatter, {offset.x, offset.y}, 1);
        }
    }

    // Its length and width, where `whole` would be round.
    [[nodiscard]] Point spread(const Matrix<2>& whole = {{{1, 0}, {0, 1}}}) const {
        const Vector<2> first = times(inverse(whole), scatter[0]);
        const Vector<2> second = times(inverse(whole), scatter[1]);
        const double mean = (first[0] + second[1]) / 2;
        const double product = first[0] * second[1] - first[1] * second[0];
        const double apart = std::sqrt(std::max(mean * mean - product, 0.0));
        return {std::sqrt(mean + apart), std::sqrt(std::max(mean - apart, 0.0))};
    }
};

bool are_in_a_line(const Points& points) {
    const Cloud all(points, &GroundPoint::metres);
    if (all.spread().y < kThin * all.spread().x) return true;
    for (size_t left_out = 0; left_out < points.size(); ++left_out) {
        Points rest = points;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(left_out));
        const Point evened = Cloud(rest, &GroundPoint::metres).spread(all.scatter);
        if (evened.y < kThinButOne * evened.x) return true;
        if (Cloud(rest, &GroundPoint::pixel).spread().y < kClick) return true;
    }
    return false;
}

// From the metres around their middle to pixels, by Hartley's normalised linear transform.
Matrix<3> homography_of(const Points& points) {
    const Cloud image(points, &GroundPoint::pixel), ground(points, &GroundPoint::metres);
    const auto unit = [&](const Cloud& cloud) {
        const double squares = cloud.scatter[0][0] + cloud.scatter[1][1];
        return std::sqrt(squares / 2 / static_cast<double>(points.size()));
    };
    Matrix<9> normal{};
    for (size_t at = 0; at < 9; ++at) normal[at][at] = 1e-10;  // four points fit exactly
    for (const GroundPoint& point : points) {
        const auto [x, y] = (point.pixel - image.middle) * (1 / unit(image));
        const auto [e, n] = (point.metres - ground.middle) * (1 / unit(ground));
        add_equation(normal, {e, n, 1, 0, 0, 0, -x * e, -x * n, -x}, 1);
        add_equation(normal, {0, 0, 0, e, n, 1, -y * e, -y * n, -y}, 1);
    }
    // Inverse iteration finds the least eigenvector. Starting so keeps the middle's depth positive.
    const Matrix<9> inverted = inverse(normal);
    Vector<9> least{0, 0, 0, 0, 0, 0, 0, 0, 1};
    for (int round = 0; round < 100; ++round) {
        least = times(inverted, least);
        least = times(least, 1 / std::sqrt(dot(least, least)));
    }
    Matrix<3> matrix{};
    for (size_t at = 0; at < 9; ++at) {
        matrix[at / 3][at % 3] =
            least[at] * (at < 6 ? unit(image) : 1) / (at % 3 < 2 ? unit(ground) : 1);
    }
    add_to(matrix[0], matrix[2], image.middle.x);
    add_to(matrix[1], matrix[2], image.middle.y);
    return matrix;
}

// NaN beyond the horizon, or behind the camera.
Point mapped(const Matrix<3>& matrix, Point point) {
    const auto [x, y, depth] = times(matrix, {point.x, point.y, 1});
    return Point{x, y} * (depth > 0 ? 1 / depth : NAN);
}

}  // namespace

const char* ground_fault(const Points& points) {
    if (points.size() < 4 || points.size() > 100) return "are too few or too many; give 4 to 100";
    if (Cloud(points, &GroundPoint::metres).spread().x < kDegrees) {
        return "lie within a centimetre; give metres east and north, not degrees";
    }
    double span = 0;
    for (const GroundPoint& one : points) {
        for (const GroundPoint* other = points.data(); other != &one; ++other) {
            const Point apart = one.metres - other->metres;
            span = std::max({span, std::abs(apart.x), std::abs(apart.y)});
            if (length(one.pixel - other->pixel) < kClick || length(apart) < 0.01) {
                return "have two in the same place; remove one";
            }
        }
    }
    if (are_in_a_line(points)) return "are nearly in a line; spread them over the road's sides";
    const Matrix<3> matrix = homography_of(points);
    const Point middle = Cloud(points, &GroundPoint::metres).middle;
    for (const auto& [pixel, metres] : points) {
        const double in_pixels = length(mapped(matrix, metres - middle) - pixel);
        const double in_metres = length(mapped(inverse(matrix), pixel) + middle - metres);
        if (std::isnan(in_pixels + in_metres) ||
            (in_pixels > kClick && in_metres > kSlack + kSlackShare * span)) {
            return "disagree; correct the one that edgecount studio marks";
        }
    }
    return nullptr;
}

// A lens looks through the picture's middle, and its focal length is the one at which east and
// north are as long as each other and at right angles (Zhang, 2000).
Projection projection_of(const Points& points, Size picture) {
    const Matrix<3> matrix = homography_of(points);
    const double side = std::max(picture.width, picture.height);
    Matrix<3> lens{{{side, 0, picture.width / 2.0}, {0, side, picture.height / 2.0}, {0, 0, 1}}};
    const auto axis = [&](size_t at) {
        return times(inverse(lens), {matrix[0][at], matrix[1][at], matrix[2][at]});
    };
    const auto square = [&](size_t at) {
        const std::complex<double> both(axis(0)[at], axis(1)[at]);
        return both * both / (dot(axis(0), axis(0)) + dot(axis(1), axis(1)));
    };
    const double squared = (1e-6 - ((square(0) + square(1)) * std::conj(square(2))).real()) /
                           (1e-6 + std::norm(square(2)));
    if (squared > 0) {
        lens[0][0] = lens[1][1] = side * std::clamp(std::sqrt(squared), kWidestLens, kLongestLens);
    }
    const Vector<3> e = axis(0), n = axis(1);
    Vector<3> up{e[1] * n[2] - e[2] * n[1], e[2] * n[0] - e[0] * n[2], e[0] * n[1] - e[1] * n[0]};
    up = times(lens, times(up, -std::copysign(std::pow(dot(up, up), -0.25), dot(up, axis(2)))));
    Projection projection{};
    for (size_t row = 0; row < 3; ++row) {
        projection[row] = {matrix[row][0], matrix[row][1], up[row], matrix[row][2]};
    }
    return projection;
}

}  // namespace edgecount
