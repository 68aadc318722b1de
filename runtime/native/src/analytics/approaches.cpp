#include "analytics/approaches.hpp"

#include "analytics/speeds.hpp"

namespace edgecount {
namespace {

constexpr int kFewestKnown = 3;
constexpr double kLeastRate = 5, kLeastRateForSpeeds = 10;  // frames a second
// Sizes that the fastest vehicle may go between frames. A new track has no speed to be led by.
constexpr double kStride = 1, kStrideOfNewcomers = 0.6;
constexpr double kLeastMargin = 128;  // of the network's pixels
constexpr double kMarginSizes = 1.5, kMarginSeconds = 0.5;

// Few distinct values: a slower rate's frames are among a faster one's, and an engine must
// prepare itself for each shape.
double doubled(double least, double needed) {
    return least * std::exp2(std::ceil(std::log2(std::max(needed / least, 1.0))));
}

}  // namespace

void Approaches::update(const std::vector<Track>& tracks, const LineCounter& lines, double time,
                        bool for_speeds) {
    const double seconds = for_speeds ? Paths::kReach : kMarginSeconds;
    has_newcomer_ = false;
    for (const Track& track : tracks) {
        if (track.seen != time || !lines.is_near(track, kNearALine)) continue;
        has_newcomer_ |= !track.confirmed();
        Vehicle* place = vehicles_.data();  // its own, or else the oldest track's
        for (Vehicle& each : vehicles_) {
            if (place->track == track.id) break;
            if (each.track == track.id || each.track < place->track) place = &each;
        }
        if (!track.under_way() || place->track > track.id) continue;
        *place = {track.id, track.speed(),
                  std::max(kMarginSizes * std::max(track.size.x, track.size.y),
                           seconds * length(track.velocity))};
    }
}

bool Approaches::knows_traffic() const {
    const auto is_kept = [](const Vehicle& each) { return each.track != 0; };
    return std::count_if(vehicles_.begin(), vehicles_.end(), is_kept) >= kFewestKnown;
}

double Approaches::most(double Vehicle::*figure) const {
    double found = 0;
    for (const Vehicle& each : vehicles_) found = std::max(found, each.*figure);
    return found;
}

double Approaches::rate(double period, bool for_speeds) const {
    if (has_newcomer_ && !knows_traffic()) return HUGE_VAL;
    const double stride = has_newcomer_ ? kStrideOfNewcomers : kStride;
    const double taken =
        doubled(for_speeds ? kLeastRateForSpeeds : kLeastRate, most(&Vehicle::speed) / stride);
    // To leave out fewer than every other frame saves little, and makes some steps too long.
    return period > 0 && taken * period < 0.55 ? taken : HUGE_VAL;
}

double Approaches::margin(double scale) const {
    if (!knows_traffic()) return HUGE_VAL;
    return std::ceil(doubled(kLeastMargin / scale, most(&Vehicle::margin)));
}

}  // namespace edgecount
