#include "analytics/crossings.hpp"

#include <algorithm>
#include <tuple>

namespace edgecount {
namespace {

constexpr double kLongestWait = 3.0;     // seconds from a crossing's time until it is reported
constexpr size_t kPassagesPerLine = 64;  // beside one for each track, since a few cross many

// Distances are in the object's own sizes.
constexpr double kClearance = 0.3;        // beyond the line
constexpr double kSurelyPast = 0.1;       // more than a standing track wobbles
constexpr double kSameLane = 0.35;        // sideways, between two parts of one vehicle
constexpr double kShortestHeadway = 0.5;  // seconds; no driver follows more closely
constexpr double kLongOverlap = 0.85;     // between the centres of two parts of a long vehicle

// Whether a point is on the forward side of the line from `start` through `end`.
bool is_past(Point start, Point end, Point point) { return cross(end - start, point - start) > 0; }

// The way to a track from the nearest point of a line, in the track's sizes.
Point from_line(const std::vector<Point>& line, const Track& track) {
    Point nearest{INFINITY, INFINITY};
    for (size_t corner = 0; corner + 1 < line.size(); ++corner) {
        const Point start = (line[corner] - track.xy) / track.size;
        const Point along = (line[corner + 1] - track.xy) / track.size - start;
        const double share = -dot(start, along) / std::max(dot(along, along), 1e-12);
        const Point point = start + along * std::clamp(share, 0.0, 1.0);
        if (dot(point, point) < dot(nearest, nearest)) nearest = point;
    }
    return nearest * -1;
}

const Track* find(const std::vector<Track>& tracks, uint64_t id) {
    const auto found = std::partition_point(tracks.begin(), tracks.end(),
                                            [&](const Track& track) { return track.id < id; });
    return found != tracks.end() && found->id == id ? &*found : nullptr;
}

}  // namespace

LineCounter::LineCounter(Lines lines, std::vector<bool> is_long, size_t most_tracks)
    : lines_(std::move(lines)), is_long_(std::move(is_long)) {
    passages_.reserve(most_tracks + kPassagesPerLine * lines_.size());
    // Half for those that wait, and half for what one frame can add.
    waiting_.reserve(2 * passages_.capacity());
}

size_t LineCounter::memory() const {
    return passages_.capacity() * sizeof(Passage) +
           waiting_.capacity() * sizeof(edgecount_crossing);
}

void LineCounter::update(const std::vector<Track>& tracks, uint64_t frame, double time,
                         std::vector<edgecount_crossing>& settled) {
    for (const Track& track : tracks) {
        if (track.old_origin) add_step(track.id, track.origin, *track.old_origin, frame, time);
        add_step(track.id, track.step_from, track.step_to, frame, time);
    }
    for (Passage& passage : passages_) {
        const Track* track = find(tracks, passage.track);
        if (track == nullptr) {
            end(passage);
        } else if (passage.steps != 0) {
            if (time - passage.time > kLongestWait) {  // it stands on the line
                passage.frame = frame;
                passage.time = time;
            }
            if (track->seen == time) judge(tracks, *track, passage);
        }
    }
    const auto ended = [](const Passage& passage) { return passage.ended; };
    passages_.erase(std::remove_if(passages_.begin(), passages_.end(), ended), passages_.end());

    size_t kept = 0;
    for (edgecount_crossing& crossing : waiting_) {
        const Track* track = find(tracks, crossing.track);
        if (track != nullptr) crossing.class_id = track->class_id;
        if (track != nullptr && time - crossing.time < kLongestWait &&
            kept < passages_.capacity()) {
            waiting_[kept++] = crossing;
        } else {
            settled.push_back(crossing);
        }
    }
    waiting_.resize(kept);
}

void LineCounter::finish(std::vector<edgecount_crossing>& settled) {
    for (Passage& passage : passages_) end(passage);
    passages_.clear();
    settled.insert(settled.end(), waiting_.begin(), waiting_.end());
    waiting_.clear();
}

double LineCounter::earliest() const {
    double time = HUGE_VAL;
    for (const Passage& passage : passages_) {
        if (passage.steps != 0) time = std::min(time, passage.time);
    }
    for (const edgecount_crossing& crossing : waiting_) time = std::min(time, crossing.time);
    return time;
}

bool LineCounter::is_near(const Track& track, double sizes) const {
    const Point low = track.xy - track.size * sizes;
    const Point high = track.xy + track.size * sizes;
    const auto meets = [&](Point a, Point b) {
        return low.x <= std::max(a.x, b.x) && high.x >= std::min(a.x, b.x) &&
               low.y <= std::max(a.y, b.y) && high.y >= std::min(a.y, b.y);
    };
    return std::any_of(lines_.begin(), lines_.end(), [&](const std::vector<Point>& line) {
        return std::adjacent_find(line.begin(), line.end(), meets) != line.end();
    });
}

void LineCounter::add_step(uint64_t track, Point before, Point after, uint64_t frame, double time) {
    for (size_t line = 0; line < lines_.size(); ++line) {
        for (size_t corner = 0; corner + 1 < lines_[line].size(); ++corner) {
            const Point start = lines_[line][corner];
            const Point end = lines_[line][corner + 1];
            if (is_past(start, end, before) == is_past(start, end, after) ||
                is_past(before, after, start) == is_past(before, after, end)) {
                continue;
            }
            auto passage =
                std::partition_point(passages_.begin(), passages_.end(), [&](const Passage& each) {
                    return std::tie(each.track, each.line) < std::tie(track, line);
                });
            if (passage == passages_.end() || passage->track != track || passage->line != line) {
                if (passages_.size() == passages_.capacity()) refuse_crowd();
                passage = passages_.insert(passage, {track, line});
            }
            passage->steps += is_past(start, end, after) ? 1 : -1;
            passage->frame = frame;
            passage->time = time;
        }
    }
}

void LineCounter::judge(const std::vector<Track>& tracks, const Track& track, Passage& passage) {
    passage.leaving = false;
    if (!track.under_way()) return;
    passage.class_id = track.class_id;
    const Point away = from_line(lines_[passage.line], track);
    const bool clear = length(away) >= kClearance;
    const bool moving_away = dot(away, track.velocity / track.size) > kMoving * length(away);
    if (length(away) < kSurelyPast && !moving_away) return;
    if (has_counted_twin(tracks, track, passage)) {
        if (clear) passage.steps = 0;
    } else if (clear) {
        count(passage);
    } else {
        passage.leaving = true;
    }
}

// Whether another part of the same vehicle has been counted.
bool LineCounter::has_counted_twin(const std::vector<Track>& tracks, const Track& track,
                                   const Passage& passage) const {
    return std::any_of(passages_.begin(), passages_.end(), [&](const Passage& other) {
        const bool same_way = other.line == passage.line && other.counted * passage.steps > 0;
        const Track* twin =
            same_way && other.track != track.id ? find(tracks, other.track) : nullptr;
        if (twin == nullptr) return false;
        const Point size = (track.size + twin->size) * 0.5;
        const Point offset = (twin->xy - track.xy) / size;
        const Point heading = track.velocity / size;
        if (std::abs(cross(offset, heading)) > kSameLane * length(heading)) return false;
        const double apart =
            std::max(std::abs(offset.x), std::abs(offset.y));  // the boxes touch at 1
        const bool close_behind = std::abs(passage.time - other.counted_time) < kShortestHeadway;
        const bool both_long = is_long_[static_cast<size_t>(track.class_id)] &&
                               is_long_[static_cast<size_t>(twin->class_id)];
        return (close_behind && apart < 1) || (both_long && apart < kLongOverlap);
    });
}

void LineCounter::count(Passage& passage) {
    passage.counted = passage.steps > 0 ? 1 : -1;
    passage.counted_time = passage.time;
    passage.steps = 0;
    passage.leaving = false;
    waiting_.push_back({passage.line, passage.counted, passage.class_id, passage.track,
                        passage.frame, passage.time});
}

void LineCounter::end(Passage& passage) {
    if (passage.steps != 0 && passage.leaving) count(passage);
    passage.ended = true;
}

}  // namespace edgecount
