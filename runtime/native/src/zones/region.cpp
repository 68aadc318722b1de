#include "zones/region.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace edgecount {
namespace {

bool in_reading_order(const Run& a, const Run& b) {
    return std::tie(a.row, a.start) < std::tie(b.row, b.start);
}

Runs rows_of(const std::vector<Run>& runs, int top, int bottom) {
    const auto from = [&](int row) {
        return std::partition_point(runs.data(), runs.data() + runs.size(),
                                    [&](const Run& run) { return run.row < row; });
    };
    return {from(top), from(bottom)};
}

// The first of `count` pixels whose centre is not before `place`.
int first_from(double place, int count) {
    return static_cast<int>(std::clamp(std::ceil(place - 0.5), 0.0, static_cast<double>(count)));
}

// Calls `visit` with the upper and the lower end of each edge. Always working from the upper end
// makes two zones round their shared edge the same way.
template <class Visit>
void for_each_edge(const Polygon& polygon, Visit visit) {
    for (const Ring& ring : polygon) {
        for (size_t corner = 0; corner < ring.size(); ++corner) {
            const Point& from = ring[corner];
            const Point& to = ring[(corner + 1) % ring.size()];
            visit(from.y > to.y ? to : from, from.y > to.y ? from : to);
        }
    }
}

std::vector<Run> merged(std::vector<Run> runs) {
    std::sort(runs.begin(), runs.end(), in_reading_order);
    std::vector<Run> joined;
    for (const Run& run : runs) {
        if (!joined.empty() && joined.back().row == run.row && joined.back().stop >= run.start) {
            joined.back().stop = std::max(joined.back().stop, run.stop);
        } else {
            joined.push_back(run);
        }
    }
    joined.shrink_to_fit();
    return joined;
}

// Adds one row of cells to `cells`, from the runs of pixels that lie in it.
void cover_row(Runs pixels, int row, Size image, int stride, std::vector<Run>& cells) {
    int left = image.width;
    int right = 0;
    for (const Run& run : pixels) {
        left = std::min(left, run.start / stride);
        right = std::max(right, divide_up(run.stop, stride));
    }
    std::vector<int> inside(static_cast<size_t>(std::max(right - left, 0)));
    for (const Run& run : pixels) {
        for (int column = run.start / stride; column * stride < run.stop; ++column) {
            inside[static_cast<size_t>(column - left)] +=
                std::min(run.stop, (column + 1) * stride) - std::max(run.start, column * stride);
        }
    }
    const int height = std::min(stride, image.height - row * stride);
    for (int column = left; column < right; ++column) {
        const int area = height * std::min(stride, image.width - column * stride);
        const float weight = static_cast<float>(inside[static_cast<size_t>(column - left)]) /
                             static_cast<float>(area);
        Run* last = cells.empty() ? nullptr : &cells.back();
        if (last != nullptr && last->row == row && last->stop == column && last->weight == weight) {
            ++last->stop;
        } else if (weight > 0) {
            cells.push_back({row, column, column + 1, weight});
        }
    }
}

}  // namespace

std::vector<Polygon> stretched(std::vector<Polygon> polygons, Point by) {
    for (Polygon& polygon : polygons) {
        for (Ring& ring : polygon) {
            for (Point& corner : ring) corner = corner * by;
        }
    }
    return polygons;
}

Bounds bounds_of(const std::vector<Polygon>& polygons) {
    Bounds box{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (const Polygon& polygon : polygons) {
        for (const Point& corner : polygon.front()) {
            box = box.joined({corner.x, corner.y, corner.x, corner.y});
        }
    }
    return box;
}

Box pixels_within(const Bounds& box, Size image) {
    const auto edge = [](double place, int most) {
        return static_cast<int>(std::clamp<double>(place, 0, most));
    };
    return {edge(std::floor(box.left), image.width), edge(std::floor(box.top), image.height),
            edge(std::ceil(box.right), image.width), edge(std::ceil(box.bottom), image.height)};
}

double most_runs(const std::vector<Polygon>& polygons, Size image) {
    double crossings = 0;
    for (const Polygon& polygon : polygons) {
        for_each_edge(polygon, [&](Point upper, Point lower) {
            crossings += first_from(lower.y, image.height) - first_from(upper.y, image.height);
        });
    }
    return crossings / 2;
}

std::vector<Run> rasterise(const std::vector<Polygon>& polygons, Size image) {
    std::vector<Run> runs;
    for (const Polygon& polygon : polygons) {
        std::vector<std::pair<int, int>> crossings;  // row and column; every row has an even number
        for_each_edge(polygon, [&](Point upper, Point lower) {
            const int stop = first_from(lower.y, image.height);
            for (int row = first_from(upper.y, image.height); row < stop; ++row) {
                const double x =
                    upper.x + (row + 0.5 - upper.y) * (lower.x - upper.x) / (lower.y - upper.y);
                crossings.emplace_back(row, first_from(x, image.width));
            }
        });
        std::sort(crossings.begin(), crossings.end());
        for (size_t index = 0; index + 1 < crossings.size(); index += 2) {
            const Run run{crossings[index].first, crossings[index].second,
                          crossings[index + 1].second};
            if (run.start < run.stop) runs.push_back(run);
        }
    }
    return runs;
}

Region::Region(std::vector<Run> pixels, Size image, int stride)
    : pixels_(merged(std::move(pixels))) {
    if (pixels_.empty()) return;
    for (int row = pixels_.front().row / stride; row <= pixels_.back().row / stride; ++row) {
        cover_row(rows_of(pixels_, row * stride, (row + 1) * stride), row, image, stride, cells_);
    }
    cells_.shrink_to_fit();
}

bool Region::holds(int x, int y) const {
    if (pixels_.empty() || y < pixels_.front().row || y > pixels_.back().row) return false;
    const auto after =
        std::upper_bound(pixels_.begin(), pixels_.end(), Run{y, x, x}, in_reading_order);
    return after != pixels_.begin() && (after - 1)->row == y && x < (after - 1)->stop;
}

bool Region::touches(const Box& window) const {
    const Runs runs = rows_of(pixels_, window.top, window.bottom);
    return std::any_of(runs.begin(), runs.end(), [&](const Run& run) {
        return run.start < window.right && run.stop > window.left;
    });
}

Runs Region::cells(int top, int bottom) const { return rows_of(cells_, top, bottom); }

}  // namespace edgecount
