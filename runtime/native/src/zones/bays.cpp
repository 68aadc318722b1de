#include "zones/bays.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "system/median.hpp"

namespace edgecount {
namespace {

constexpr double kReach = 1.3;      // from a bay's centre, where its outline is at 1
constexpr double kFootprint = 0.8;  // of its height: how much of it a vehicle's underside covers
constexpr double kMostDrop = 1.5;   // likewise: how far below a vehicle's centre its footprint lies
constexpr double kFaintCount = 0.35;
constexpr size_t kByFootprint = 0, kByCentre = 1;
// A vehicle hides a bay if its box covers the bay's middle, and reaches about as high above the bay
// as the parked vehicles do above theirs.
constexpr double kMiddle = 0.6, kHidingSlack = 0.25;
constexpr double kHidingReach = 2;   // of its longer side: how far beyond it that vehicle may be
constexpr size_t kFewestParked = 3;  // to tell how high they reach
// A vehicle is plainly in a bay if it lies so near to the middle in both ways, or if its box is so
// small a share of the bay's. No reader sees through one that rises so far above the usual.
constexpr double kPlainDistance = 0.6, kPlainBoxShare = 0.35, kTowering = 1;
// The reader's log-odds above which a bay is taken, if a vehicle has claimed it and if none has;
// and those beyond which, either way, it decides one that is hidden.
constexpr double kClaimedOdds = -1.5, kUnclaimedOdds = 1, kHiddenOdds = 1.5;

Ring distinct_corners(const Ring& outline) {
    Ring corners;
    Point before = outline.back();
    for (const Point corner : outline) {
        if (corner.x != before.x || corner.y != before.y) corners.push_back(corner);
        before = corner;
    }
    return corners;
}

bool is_inside(Point point, const Bounds& box) {
    return point.x >= box.left && point.x <= box.right && point.y >= box.top &&
           point.y <= box.bottom;
}

Bounds grown(const Bounds& box, Point centre, double factor) {
    const Point low = centre + (Point{box.left, box.top} - centre) * factor;
    const Point high = centre + (Point{box.right, box.bottom} - centre) * factor;
    return {low.x, low.y, high.x, high.y};
}

}  // namespace

Bays::Bays(const std::vector<Zone>& zones, Size image, BayReader* reader)
    : reader_(reader), plain_(zones.size()), counts_(zones.size()), states_(zones.size()) {
    for (size_t number = 0; number < zones.size(); ++number) {
        const Zone& zone = zones[number];
        if (zone.capacity != 1 || zone.polygons.size() != 1) continue;
        const Ring corners = distinct_corners(zone.polygons[0][0]);
        bays_.emplace_back(measure(number, corners)).classes = zone.classes;
        // It cannot tell one class from another.
        if (reader != nullptr) {
            patches_.push_back(zone.classes.names.empty() ? Patch::of(corners) : std::nullopt);
        }
        const Box reach = pixels_within(bays_.back().reach, image);
        if (!reach.empty()) reaches_.push_back(reach);
        const Box around = pixels_within(bays_.back().around, image);
        if (!around.empty()) surroundings_.push_back(around);
    }
    rises_.reserve(bays_.size());
    patches_.shrink_to_fit();
}

Bays::Bay Bays::measure(size_t zone, const Ring& corners) {
    const Point sum = std::accumulate(corners.begin(), corners.end(), Point{0, 0});
    const auto count = static_cast<double>(corners.size());
    const Point centre = sum / Point{count, count};
    const Bounds box = bounds_of({{corners}});
    const double height = box.bottom - box.top;
    const double margin = kHidingReach * std::max(box.right - box.left, height);
    const Bounds around{box.left - margin, box.top - margin, box.right + margin,
                        box.bottom + margin};
    Bay bay{zone,
            centre,
            box.top,
            height,
            grown(box, centre, kMiddle),
            grown(box, centre, kReach),
            around,
            {},
            0,
            (box.right - box.left) * height,
            {}};
    bay.reach.top -= kMostDrop * height;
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
    for (Bay& bay : bays_) bay.highest_cover = -HUGE_VAL;
}

double Bays::distance(const Bay& bay, Point place, double most) {
    double farthest = -HUGE_VAL;
    for (const Point& side : bay.sides)
        farthest = std::max(farthest, dot(side, place - bay.centre));
    return farthest <= most ? farthest : HUGE_VAL;
}

void Bays::add_vehicle(Point centre, Point size, bool faint, size_t class_id, bool parks) {
    const double area = size.x * size.y;
    if (std::isnan(size.x + size.y)) size = {0, 0};
    const Point low = centre - size * 0.5;
    const Point high = centre + size * 0.5;
    const Bounds box{low.x, low.y, high.x, high.y};
    const size_t before = claims_.size();
    for (Bay& bay : bays_) {
        if (!is_inside(centre, bay.around) || !bay.classes.parks(class_id, parks)) continue;
        const double rise = (bay.top - box.top) / bay.height;
        if (!faint && is_inside({bay.middle.left, bay.middle.top}, box) &&
            is_inside({bay.middle.right, bay.middle.bottom}, box)) {
            bay.highest_cover = std::max(bay.highest_cover, rise);
        }
        if (!is_inside(centre, bay.reach)) continue;
        const double excess = size.y - kFootprint * bay.height;
        const Point footprint =
            centre + Point{0, std::clamp(excess / 2, 0.0, kMostDrop * bay.height)};
        const double most = faint ? 1 : kReach;
        const double below = distance(bay, footprint, most), level = distance(bay, centre, most);
        if (std::min(below, level) > kReach) continue;
        const bool plain =
            area < kPlainBoxShare * bay.area || std::max(below, level) < kPlainDistance;
        claims_.push_back({{below, level}, bay.zone, parked_.size(), faint, rise, plain});
    }
    if (claims_.size() > before) parked_.push_back(false);
}

void Bays::add_pixels(const Tile& tile, const Plane& rgb) {
    for (std::optional<Patch>& patch : patches_) {
        if (patch) patch->sample(tile, rgb);
    }
}

void Bays::assign() {
    const double by_footprint = assign_by(kByFootprint);
    if (assign_by(kByCentre) <= by_footprint) assign_by(kByFootprint);
    const double usual = rises_.size() < kFewestParked ? 0 : median(rises_);
    for (size_t index = 0; index < bays_.size(); ++index) {
        const Bay& bay = bays_[index];
        BayState& state = states_[bay.zone];
        if (state == BayState::kFree && bay.highest_cover >= usual - kHidingSlack) {
            state = BayState::kHidden;
        }
        if (reader_ != nullptr && patches_[index]) read(bay, *patches_[index], usual);
    }
}

void Bays::read(const Bay& bay, const Patch& patch, double usual_rise) {
    BayState& state = states_[bay.zone];
    const bool taken = state == BayState::kTaken, hidden = state == BayState::kHidden;
    if (taken ? plain_[bay.zone] : bay.highest_cover >= usual_rise + kTowering) return;
    const double odds = reader_->log_odds(patch);
    if (std::isnan(odds) || (hidden && std::abs(odds) <= kHiddenOdds)) return;
    state = odds > (taken ? kClaimedOdds : kUnclaimedOdds) ? BayState::kTaken : BayState::kFree;
}

// Clear vehicles first, and the nearest first. Returns how well they fit.
double Bays::assign_by(size_t reading) {
    for (const Bay& bay : bays_) states_[bay.zone] = BayState::kFree;
    rises_.clear();
    std::fill(parked_.begin(), parked_.end(), false);
    std::sort(claims_.begin(), claims_.end(), [&](const Claim& a, const Claim& b) {
        return std::tie(a.faint, a.distances[reading], a.zone, a.vehicle) <
               std::tie(b.faint, b.distances[reading], b.zone, b.vehicle);
    });
    double fit = 0;
    for (const Claim& claim : claims_) {
        if (claim.distances[reading] > kReach || states_[claim.zone] == BayState::kTaken ||
            parked_[claim.vehicle] || (claim.faint && counts_[claim.zone] < kFaintCount)) {
            continue;
        }
        states_[claim.zone] = BayState::kTaken;
        rises_.push_back(claim.rise);
        plain_[claim.zone] = claim.plain;
        parked_[claim.vehicle] = true;
        fit += kReach - claim.distances[reading];
    }
    return fit;
}

}  // namespace edgecount
