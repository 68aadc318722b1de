#include "bays.hpp"

#include <cmath>
#include <tuple>

namespace edgecount {
namespace {

constexpr double kReach = 1.1;     // from a bay's centre, where its outline is at 1
constexpr double kMostDrop = 0.5;  // of its height: how far below its centre a vehicle may stand

}  // namespace

Bays::Bays(const std::vector<Zone>& zones, Size image) : states_(zones.size()) {
    for (size_t number = 0; number < zones.size(); ++number) {
        const Zone& zone = zones[number];
        if (zone.capacity != 1 || zone.polygons.size() != 1) continue;
        bays_.push_back(measure(number, zone.polygons[0][0]));
        const Box reach = pixels_within(bays_.back().reach, image);
        if (!reach.empty()) reaches_.push_back(reach);
    }
}

Bays::Bay Bays::measure(size_t zone, const Ring& outline) {
    Ring corners;
    Point sum{0, 0};
    for (size_t index = 0; index < outline.size(); ++index) {
        const Point corner = outline[index];
        const Point before = outline[(index + outline.size() - 1) % outline.size()];
        if (corner.x == before.x && corner.y == before.y) continue;
        corners.push_back(corner);
        sum = sum + corner;
    }
    const auto count = static_cast<double>(corners.size());
    const Point centre = sum / Point{count, count};
    const Bounds box = bounds_of({{corners}});
    const double height = box.bottom - box.top;
    const Point low = centre + (Point{box.left, box.top} - centre) * kReach;
    const Point high = centre + (Point{box.right, box.bottom} - centre) * kReach;
    Bay bay{zone, centre, height, {low.x, low.y - kMostDrop * height, high.x, high.y}, {}};
    const auto chosen = [&](size_t side) {
        return corners[side % kMostSides * corners.size() / kMostSides];
    };
    for (size_t side = 0; side < kMostSides; ++side) {
        const Point along = chosen(side + 1) - chosen(side);
        Point normal{along.y, -along.x};
        if (dot(chosen(side) - centre, normal) < 0) normal = normal * -1;
        double farthest = 1e-300;
        for (const Point& corner : corners) {
            farthest = std::max(farthest, dot(normal, corner - centre));
        }
        bay.sides[side] = normal / Point{farthest, farthest};
    }
    return bay;
}

void Bays::allocate(size_t claims) {
    claims_.reserve(claims);
    parked_.reserve(claims);
}

void Bays::start() {
    claims_.clear();
    parked_.clear();
}

void Bays::add_vehicle(Point centre, double height) {
    const size_t before = claims_.size();
    for (const Bay& bay : bays_) {
        if (centre.x < bay.reach.left || centre.x > bay.reach.right || centre.y < bay.reach.top ||
            centre.y > bay.reach.bottom) {
            continue;
        }
        // From an oblique camera a vehicle rises above its bay, and stands on the foot of its box.
        const double excess = std::isnan(height) ? 0 : height - bay.height;
        Point offset = centre - bay.centre;
        offset.y += std::clamp(excess / 2, 0.0, kMostDrop * bay.height);
        double distance = -HUGE_VAL;
        for (const Point& side : bay.sides) distance = std::max(distance, dot(side, offset));
        if (distance <= kReach) claims_.push_back({distance, bay.zone, parked_.size()});
    }
    if (claims_.size() > before) parked_.push_back(false);
}

void Bays::assign() {
    for (const Bay& bay : bays_) states_[bay.zone] = false;
    std::sort(claims_.begin(), claims_.end(), [](const Claim& a, const Claim& b) {
        return std::tie(a.distance, a.zone, a.vehicle) < std::tie(b.distance, b.zone, b.vehicle);
    });
    for (const Claim& claim : claims_) {
        if (states_[claim.zone] == true || parked_[claim.vehicle]) continue;
        states_[claim.zone] = true;
        parked_[claim.vehicle] = true;
    }
}

}  // namespace edgecount
