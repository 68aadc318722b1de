#include "zones/reports.hpp"

#include <cmath>

namespace edgecount {
namespace {

constexpr double kSlightlyOutside = 0.1;  // outlines are often drawn a little past the edge
constexpr int kSamples = 64;              // along each side of a zone

double sampled_area(std::vector<Polygon> polygons, const Bounds& box) {
    const Point sides{box.right - box.left, box.bottom - box.top};
    for (Polygon& polygon : polygons) {
        for (Ring& ring : polygon) {
            for (Point& corner : ring) {
                corner = (corner - Point{box.left, box.top}) / sides * kSamples;
            }
        }
    }
    const Size samples{kSamples, kSamples};
    const Region region(rasterise(polygons, samples), samples, kSamples);
    double inside = 0;
    for (const Run& run : region.pixels()) inside += run.stop - run.start;
    return inside / (kSamples * kSamples) * sides.x * sides.y;
}

double share_outside(const std::vector<Polygon>& polygons, Size image) {
    const Bounds exact = bounds_of(polygons);
    const Box seen = pixels_within(exact, image);
    if (seen.empty()) return 1;
    const double area = sampled_area(polygons, {std::floor(exact.left), std::floor(exact.top),
                                                std::ceil(exact.right), std::ceil(exact.bottom)});
    if (area == 0) return 0;
    const Bounds part{1.0 * seen.left, 1.0 * seen.top, 1.0 * seen.right, 1.0 * seen.bottom};
    // An estimate must not put a zone wholly out of view: a sliver of it may still hold objects.
    return std::clamp(1 - sampled_area(polygons, part) / area, 0.0, 0.999);
}

int rounded(double count, int most) {
    return static_cast<int>(std::min<double>(std::floor(count + 0.5), most));
}

}  // namespace

ZoneReports::ZoneReports(const Zones& zones, Geometry geometry,
                         const std::vector<ObjectClass>& classes)
    : drawn_(zones.zones),
      classes_(classes),
      unknown_classes_(classes.size(), NAN),
      parked_(drawn_.size()) {
    const Point stretch = zones.stretch(geometry.original, geometry.scaled);
    for (const Zone& zone : zones.zones) {
        const double outside = share_outside(stretched(zone.polygons, stretch), geometry.scaled);
        zones_.push_back({zone.name.c_str(), 0, nullptr, outside, zone.capacity, 0, 0});
    }
}

std::vector<edgecount_zone>& ZoneReports::of(const ZoneCounter& counts) {
    for (size_t index = 0; index < zones_.size(); ++index) {
        edgecount_zone& zone = zones_[index];
        zone.count = counts.zones()[index].count;
        zone.class_counts = counts.zones()[index].classes.data();
        const BayState bay = counts.bay(index);
        parked_[index] = zone.count;
        for (size_t id = 0; id < classes_.size(); ++id) {
            if (drawn_[index].classes.parks(id, classes_[id].parks)) continue;
            parked_[index] = std::max(parked_[index] - zone.class_counts[id], 0.0);
        }
        zone.taken = rounded(parked_[index], zone.capacity);
        if (bay != BayState::kNoBay) zone.taken = bay == BayState::kTaken ? 1 : 0;
        const double hidden = zone.outside > kSlightlyOutside ? zone.outside : 0;
        zone.unknown = rounded(zone.capacity * hidden, zone.capacity - zone.taken);
        const bool all_unknown = zone.capacity > 0 && zone.unknown == zone.capacity;
        if (hidden >= 1 || bay == BayState::kHidden || all_unknown) make_unseen(index);
    }
    return zones_;
}

std::vector<edgecount_zone>& ZoneReports::unseen() {
    for (size_t index = 0; index < zones_.size(); ++index) make_unseen(index);
    return zones_;
}

void ZoneReports::make_unseen(size_t index) {
    edgecount_zone& zone = zones_[index];
    parked_[index] = NAN;
    zone = {zone.name, NAN, unknown_classes(), zone.outside, zone.capacity, 0, zone.capacity};
}

edgecount_spaces spaces_of(const std::vector<edgecount_zone>& zones) {
    edgecount_spaces spaces{};
    for (const edgecount_zone& zone : zones) {
        spaces.capacity += zone.capacity;
        spaces.taken += zone.taken;
        spaces.unknown += zone.unknown;
    }
    spaces.free = spaces.capacity - spaces.taken - spaces.unknown;
    return spaces;
}

}  // namespace edgecount
