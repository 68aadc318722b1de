#include "analytics/vehicles.hpp"

#include <utility>

namespace edgecount {
namespace {

constexpr double kRedLight = 120;  // seconds that a lost track is remembered
constexpr double kLongestRun = 4;  // seconds that a hidden vehicle is taken to drive on
// Distances are in the vehicle's own sizes.
constexpr double kLeastSpeed = 1;  // a second, at which one that was lost in a queue may move off
constexpr double kBeside = 0.6, kWidening = 0.3;  // off its way, and more for each size along it
constexpr double kSameWay = 0.3;                  // the cosine between two headings

}  // namespace

std::vector<Vehicles::Journey>::iterator Vehicles::place_of(uint64_t track) {
    return std::partition_point(journeys_.begin(), journeys_.end(),
                                [&](const Journey& each) { return each.track < track; });
}

// The eligible journey that `later` carries on best, if it may carry on any.
template <class Eligible>
Vehicles::Journey* Vehicles::nearest_to(const Journey& later, Eligible eligible) {
    Journey* nearest = nullptr;
    double least = 1;
    for (Journey& each : journeys_) {
        if (&each == &later || !eligible(each) || !(miss(each, later) < least)) continue;
        least = miss(each, later);
        nearest = &each;
    }
    return nearest;
}

void Vehicles::update(const std::vector<Track>& tracks, double time, Tracker& tracker) {
    const bool crowded = journeys_.size() + tracks.size() > journeys_.capacity();
    const auto is_over = [&](const Journey& each) {
        return each.ended &&
               ((each.entry == 0 && each.has_heir) || time - each.time > kRedLight || crowded);
    };
    journeys_.erase(std::remove_if(journeys_.begin(), journeys_.end(), is_over), journeys_.end());
    for (Journey& journey : journeys_) journey.ended = true;
    for (const Track& track : tracks) {
        auto journey = place_of(track.id);
        const bool known = journey != journeys_.end() && journey->track == track.id;
        if (known) journey->ended = false;
        if (!track.under_way() || track.seen != time) continue;
        if (!known) {
            const Point heading = track.xy - track.origin;
            journey = journeys_.insert(journey, {track.id, track.origin, heading, time, heading});
        }
        journey->xy = track.xy;
        journey->size = track.size;
        journey->time = time;
        if (length(track.course / track.size) > kMoving) journey->course = track.course;
    }
    for (Journey& journey : journeys_) {
        if (journey.time == time) find_neighbours(journey);
    }
    for (Journey& journey : journeys_) {
        if (std::exchange(journey.is_new, false)) inherit(journey, tracker);
    }
}

// From an ended journey, unless a living one explains it better.
void Vehicles::inherit(const Journey& later, Tracker& tracker) {
    Journey* earlier = nearest_to(later, [](const Journey& each) { return !each.has_heir; });
    if (earlier == nullptr || !earlier->ended) return;
    earlier->has_heir = true;
    tracker.trace_back(later.track, earlier->xy);
}

// Only the very nearest can be another part of it.
void Vehicles::find_neighbours(Journey& journey) const {
    const auto apart = [&](const Neighbour& other) {
        const Point offset = (other.xy - journey.xy) / journey.size;
        return dot(offset, offset);
    };
    journey.nearest = {};
    for (const Journey& other : journeys_) {
        if (other.time != journey.time || &other == &journey) continue;
        Neighbour waiting{other.track, other.xy};
        for (Neighbour& kept : journey.nearest) {
            if (apart(waiting) < apart(kept)) std::swap(waiting, kept);
        }
    }
}

uint64_t Vehicles::name(const edgecount_crossing& crossing, uint64_t own) {
    const auto journey = place_of(crossing.track);
    if (journey == journeys_.end() || journey->track != crossing.track) return own;
    journey->entry = 0;
    if (journey->vehicle != 0) return journey->vehicle;
    const size_t way = 2 * crossing.line + (crossing.direction > 0 ? 1 : 2);
    Journey* earlier = nearest_to(
        *journey, [&](const Journey& each) { return each.entry != 0 && each.entry != way; });
    if (earlier == nullptr) {
        journey->entry = way;
        return journey->vehicle = own;
    }
    earlier->entry = 0;
    return journey->vehicle = earlier->vehicle;
}

// How far one track began from another's way. Under 1, they may be one vehicle.
double Vehicles::miss(const Journey& earlier, const Journey& later) {
    const Point size = (earlier.size + later.size) * 0.5;
    const double speed = length(earlier.course / size);
    const Point ahead = earlier.course / size * (1 / speed);
    Point start = later.origin, heading = later.first_heading / size;
    double run = std::max(speed, kLeastSpeed) * std::min(later.began - earlier.time, kLongestRun);
    if (later.began <= earlier.time) {  // a lorry, seen as two
        const auto is_it = [&](const Neighbour& each) { return each.track == later.track; };
        const auto* part = std::find_if(earlier.nearest.begin(), earlier.nearest.end(), is_it);
        if (part == earlier.nearest.end()) return HUGE_VAL;
        start = part->xy;
        heading = later.course / size;
        run = 0;
    }
    if (dot(heading, ahead) < kSameWay * length(heading)) return HUGE_VAL;
    const Point offset = (start - earlier.xy) / size;
    const double along = std::clamp(dot(offset, ahead), 0.0, run);
    return length(offset - ahead * along) / (kBeside + kWidening * along);
}

}  // namespace edgecount
