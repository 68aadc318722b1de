#include "analytics/tracker.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr int kConfirmingHits = 3;

// Variances, in the object's sizes and seconds.
constexpr double kPositionNoise = 0.12 * 0.12;  // of a detection's centre
constexpr double kFirstSpeed = 3.0 * 3.0;       // of the speed of an object seen once
constexpr double kAcceleration = 1.0;           // what each second adds to that of the speed
constexpr double kSizeNoise = 0.35 * 0.35;      // of the logarithm of a detection's size

constexpr double kGate = 12.0;           // the most for squared errors over their variances
constexpr double kFarthestStrong = 2.5;  // sizes from where a track was expected
constexpr double kFarthestWeak = 0.6;
constexpr double kLane = 0.75;       // sizes that a confirmed track may be off its course
constexpr double kSwerve = 0.5;      // and more, for each size that it has gone since it was found
constexpr double kSizeGain = 0.3;    // the share of a detection's size that a track takes on
constexpr double kSameObject = 0.4;  // the intersection over union of two boxes
constexpr double kPatience = 1.2;    // seconds that a track outlives its last detection
constexpr double kTentativePatience = 0.25;
constexpr double kLeastTravel = 0.6;    // sizes from where it was first seen
constexpr double kEdge = 0.6;           // sizes from the edge, where a vehicle is partly in view
constexpr double kLongestExit = 0.5;    // sizes that a hidden track may go to reach the edge
constexpr double kCourseSeconds = 1.0;  // over which a track's velocity is averaged
constexpr double kCourseGain = 0.3;     // the most that one frame counts in that average
constexpr double kTurnedBack = -0.1;    // velocity times course: no vehicle turns so sharply
constexpr size_t kPairsPerTrack = 8;

Point centre(const edgecount_object& object) { return {object.x, object.y}; }
Point size_of(const edgecount_object& object) { return {object.width, object.height}; }

bool same_object(const edgecount_object& a, const edgecount_object& b) {
    const auto overlap = [](double first, double first_size, double second, double second_size) {
        return std::max(std::min(first + first_size / 2, second + second_size / 2) -
                            std::max(first - first_size / 2, second - second_size / 2),
                        0.0);
    };
    const double shared =
        overlap(a.x, a.width, b.x, b.width) * overlap(a.y, a.height, b.y, b.height);
    return shared > kSameObject * (a.width * a.height + b.width * b.height - shared);
}

// The point that lies so many sizes along a heading, if that is outside the frame.
std::optional<Point> beyond_edge(Point from, Point heading, Point size, double sizes,
                                 const Box& frame) {
    const Point point = from + heading * (sizes / length(heading / size));
    if (point.x < frame.left || point.y < frame.top || point.x > frame.right ||
        point.y > frame.bottom)
        return point;
    return std::nullopt;
}

}  // namespace

bool Track::confirmed() const { return hits >= kConfirmingHits; }

bool Track::under_way() const {
    return confirmed() && length((xy - origin) / size) >= kLeastTravel;
}

bool Track::turned_back() const {
    return confirmed() && dot(velocity / size, course / size) < kTurnedBack;
}

void refuse_crowd() {
    fail(EDGECOUNT_OUT_OF_MEMORY,
         "the frame has more objects than can be tracked in the memory budget; raise it");
}

Tracker::Tracker(double threshold, size_t classes, size_t most_tracks)
    : threshold_(threshold), classes_(classes) {
    tracks_.reserve(most_tracks);
    votes_.reserve(most_tracks * classes);
    detections_.reserve(most_tracks);
    pairs_.reserve(most_tracks * kPairsPerTrack);
}

size_t Tracker::bytes_per_track(size_t classes) {
    return sizeof(Track) + classes * sizeof(double) + sizeof(Detection) +
           kPairsPerTrack * sizeof(Pair);
}

void Tracker::reset() {
    time_ = -HUGE_VAL;
    tracks_.clear();
    votes_.clear();
}

void Tracker::trace_back(uint64_t id, Point origin) {
    for (Track& track : tracks_) {
        if (track.id == id) track.next_origin = origin;
    }
}

const std::vector<Track>& Tracker::update(const std::vector<edgecount_object>& objects,
                                          const Box& frame, double time) {
    const double step = time - time_;
    const bool continues = step >= 0 && step <= kLongestStep;
    if (!continues) reset();
    time_ = time;
    drop([](const Track& track) { return track.departed; });
    take(objects);
    predict(step);
    match();
    for (Track& track : tracks_) {
        trace_arrival(track, frame, step);
        see_off(track, frame, step);
    }
    // One that has turned back has passed to an oncoming vehicle, which gets a track of its own.
    drop([&](const Track& track) {
        return track.turned_back() ||
               time - track.seen > (track.confirmed() ? kPatience : kTentativePatience);
    });
    start_tracks(continues);
    return tracks_;
}

// From left to right, so that a track need look only at those near it.
void Tracker::take(const std::vector<edgecount_object>& objects) {
    if (objects.size() > detections_.capacity()) refuse_crowd();
    detections_.clear();
    for (const edgecount_object& object : objects) {
        detections_.push_back({object, detections_.size()});
    }
    std::sort(detections_.begin(), detections_.end(),
              [](const Detection& a, const Detection& b) { return a.object.x < b.object.x; });
}

void Tracker::predict(double step) {
    const double added = kAcceleration * step;
    for (Track& track : tracks_) {
        track.old_origin.reset();
        if (track.next_origin) track.old_origin = std::exchange(track.origin, *track.next_origin);
        track.next_origin.reset();
        track.matched = false;
        track.step_from = track.step_to;
        track.xy = track.xy + track.velocity * step;
        track.position_variance +=
            2 * step * track.covariance + step * step * (track.speed_variance + added / 3);
        track.covariance += step * (track.speed_variance + added / 2);
        track.speed_variance += added;
    }
}

void Tracker::find_pairs(uint32_t row) {
    const Track& track = tracks_[row];
    const double off_course = kLane + kSwerve * track.speed() * (time_ - track.seen);
    const double reach =
        track.confirmed() ? std::min(off_course, kFarthestStrong) : kFarthestStrong;
    const double spread = track.position_variance + kPositionNoise;
    auto each = std::partition_point(
        detections_.begin(), detections_.end(),
        [&](const auto& found) { return found.object.x < track.xy.x - reach * track.size.x; });
    for (; each != detections_.end() && each->object.x <= track.xy.x + reach * track.size.x;
         ++each) {
        const edgecount_object& object = each->object;
        const Point apart = (centre(object) - track.xy) / track.size;
        const bool weak = object.score < threshold_;
        const double farthest = weak ? kFarthestWeak : reach;
        if (dot(apart, apart) > farthest * farthest) continue;
        const double growth =
            std::log(object.width * object.height / (track.size.x * track.size.y)) / 2;
        const double error = dot(apart, apart) / spread + growth * growth / kSizeNoise;
        if (std::isnan(error) || error > kGate) continue;
        if (pairs_.size() == pairs_.capacity()) refuse_crowd();
        // Twice the negative log-likelihood, so a vague track does not take a sure one's object.
        pairs_.push_back({weak, error + 2 * std::log(spread), row,
                          static_cast<uint32_t>(each - detections_.begin())});
    }
}

// Strong detections first, and the likeliest pair first.
void Tracker::match() {
    pairs_.clear();
    for (uint32_t row = 0; row < tracks_.size(); ++row) find_pairs(row);
    const auto rank = [&](const Pair& pair) {
        return std::tie(pair.weak, pair.cost, pair.track, detections_[pair.detection].order);
    };
    std::sort(pairs_.begin(), pairs_.end(),
              [&](const Pair& a, const Pair& b) { return rank(a) < rank(b); });
    for (const Pair& pair : pairs_) {
        Detection& detection = detections_[pair.detection];
        Track& track = tracks_[pair.track];
        if (track.matched || detection.matched) continue;
        detection.matched = true;
        correct(pair.track, detection.object);
        detection.spare = track.turned_back();
    }
}

void Tracker::correct(size_t row, const edgecount_object& found) {
    Track& track = tracks_[row];
    const double gain = track.position_variance / (track.position_variance + kPositionNoise);
    const double speed_gain = track.covariance / (track.position_variance + kPositionNoise);
    const Point error = centre(found) - track.xy;
    track.step_to = track.xy = track.xy + error * gain;
    track.velocity = track.velocity + error * speed_gain;
    const double share = std::min((time_ - track.seen) / kCourseSeconds, kCourseGain);
    track.course = track.course + (track.velocity - track.course) * share;
    track.speed_variance -= speed_gain * track.covariance;
    track.position_variance *= 1 - gain;
    track.covariance *= 1 - gain;
    track.size = track.size + (size_of(found) - track.size) * kSizeGain;
    track.seen = time_;
    ++track.hits;
    take_note(row, found);
}

void Tracker::take_note(size_t row, const edgecount_object& found) {
    Track& track = tracks_[row];
    track.matched = true;
    track.found_at = centre(found);
    track.found_size = size_of(found);
    double* votes = &votes_[row * classes_];
    votes[found.class_id] += found.score;
    track.class_id = static_cast<int>(std::max_element(votes, votes + classes_) - votes);
}

// Once a track's heading is clear, follow it back from where it was first seen.
void Tracker::trace_arrival(Track& track, const Box& frame, double step) const {
    if (!track.arriving || !track.under_way() || track.seen != time_) return;
    track.arriving = false;
    if (const auto before = beyond_edge(track.origin, track.origin - track.xy, track.size,
                                        kEdge + track.speed() * step, frame)) {
        track.old_origin = track.origin;
        track.origin = *before;
    }
}

// A track that was lost as it drove over the edge is put beyond it.
void Tracker::see_off(Track& track, const Box& frame, double step) const {
    const double hidden_for = time_ - track.seen;
    if (hidden_for <= 0 || track.speed() * (hidden_for - step) > kLongestExit ||
        track.speed() <= kMoving || !track.under_way()) {
        return;
    }
    if (const auto beyond = beyond_edge(track.xy, track.velocity, track.size, kEdge, frame)) {
        track.step_to = track.xy = *beyond;
        track.seen = time_;
        track.departed = true;
    }
}

template <class Ends>
void Tracker::drop(Ends ends) {
    size_t kept = 0;
    for (size_t row = 0; row < tracks_.size(); ++row) {
        if (ends(tracks_[row])) continue;
        if (kept != row) {
            tracks_[kept] = tracks_[row];
            std::copy_n(&votes_[row * classes_], classes_, &votes_[kept * classes_]);
        }
        ++kept;
    }
    tracks_.resize(kept);
    votes_.resize(kept * classes_);
}

// From the spare detections, best first, less those that repeat a matched or a better one.
void Tracker::start_tracks(bool may_arrive) {
    std::sort(detections_.begin(), detections_.end(), [](const Detection& a, const Detection& b) {
        return std::tie(a.spare, b.object.score, a.order) <
               std::tie(b.spare, a.object.score, b.order);
    });
    for (auto each = detections_.begin(); each != detections_.end(); ++each) {
        const edgecount_object& object = each->object;
        const auto repeated = [&](const Detection& other) {
            return same_object(object, other.object);
        };
        if (!each->spare || object.score < threshold_ ||
            std::any_of(detections_.begin(), each, repeated)) {
            continue;
        }
        // One that covers a known track is a second look at something that was in view already.
        const auto covered = [&](const Track& track) {
            return track.confirmed() && !track.departed &&
                   std::abs(track.xy.x - object.x) <= object.width / 2 &&
                   std::abs(track.xy.y - object.y) <= object.height / 2;
        };
        start_track(object, may_arrive && std::none_of(tracks_.begin(), tracks_.end(), covered));
    }
}

void Tracker::start_track(const edgecount_object& object, bool arriving) {
    if (tracks_.size() == tracks_.capacity()) refuse_crowd();
    Track& track = tracks_.emplace_back();
    track.id = next_id_++;
    track.xy = track.origin = track.step_from = track.step_to = centre(object);
    track.size = size_of(object);
    track.position_variance = kPositionNoise;
    track.speed_variance = kFirstSpeed;
    track.seen = time_;
    track.arriving = arriving;
    votes_.resize(votes_.size() + classes_);
    take_note(tracks_.size() - 1, object);
}

}  // namespace edgecount
