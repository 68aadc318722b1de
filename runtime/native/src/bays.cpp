#include "bays.hpp"

#include <cmath>
#include <tuple>

namespace edgecount {
namespace {

constexpr double kReach = 1.3;      // from a bay's centre, where its outline is at 1
constexpr double kFootprint = 0.8;  // of its height: how much of it a vehicle's underside covers
constexpr double kMostDrop = 1.5;   // likewise: how far below a vehicle's centre its footprint lies
constexpr double kFaintCount = 0.35;
constexpr size_t kByFootprint = 0, kByCentre = 1;

}  // namespace

Bays::Bays(const std::vector<Zone>& zones, Size image)
    : counts_(zones.size()), states_(zones.size()) {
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

void Bays::add_vehicle(Point centre, double height, bool faint) {
    const size_t before = claims_.size();
    for (const Bay& bay : bays_) {
        if (centre.x < bay.reach.left || centre.x > bay.reach.right || centre.y < bay.reach.top ||
            centre.y > bay.reach.bottom) {
            continue;
        }
        const auto distance = [&](double drop) {
            const Point offset = centre - bay.centre + Point{0, drop};
            double farthest = -HUGE_VAL;
            for (const Point& side : bay.sides) farthest = std::max(farthest, dot(side, offset));
            return farthest <= (faint ? 1 : kReach) ? farthest : HUGE_VAL;
        };
        const double excess = std::isnan(height) ? 0 : height - kFootprint * bay.height;
        const double drop = std::clamp(excess / 2, 0.0, kMostDrop * bay.height);
        const Claim claim{{distance(drop), distance(0)}, bay.zone, parked_.size(), faint};
        if (std::min(claim.distances[0], claim.distances[1]) <= kReach) claims_.push_back(claim);
    }
    if (claims_.size() > before) parked_.push_back(false);
}

void Bays::assign() {
    const double by_footprint = assign_by(kByFootprint);
    if (assign_by(kByCentre) <= by_footprint) assign_by(kByFootprint);
}

// Clear vehicles first, and the nearest first. Returns how well they fit.
double Bays::assign_by(size_t reading) {
    for (const Bay& bay : bays_) states_[bay.zone] = false;
    std::fill(parked_.begin(), parked_.end(), false);
    std::sort(claims_.begin(), claims_.end(), [&](const Claim& a, const Claim& b) {
        return std::tie(a.faint, a.distances[reading], a.zone, a.vehicle) <
               std::tie(b.faint, b.distances[reading], b.zone, b.vehicle);
    });
    double fit = 0;
    for (const Claim& claim : claims_) {
        if (claim.distances[reading] > kReach || states_[claim.zone] == true ||
            parked_[claim.vehicle] || (claim.faint && counts_[claim.zone] < kFaintCount)) {
            continue;
        }
        states_[claim.zone] = true;
        parked_[claim.vehicle] = true;
        fit += kReach - claim.distances[reading];
    }
    return fit;
}

}  // namespace edgecount
