#include "tracker.hpp"

#include <algorithm>
#include <bitset>
#include <functional>
#include <tuple>

namespace edgecount {
namespace {

constexpr double kLongestStep = 2.0;  // seconds between frames; after more, every track ends
constexpr int kConfirmingHits = 3;

// Variances, in the object's sizes and seconds.
constexpr double kPositionNoise = 0.12 * 0.12;  // of a detection's centre
constexpr double kFirstSpeed = 3.0 * 3.0;       // of the speed of an object seen once
constexpr double kAcceleration = 1.0;           // what each second adds to that of the speed
constexpr double kSizeNoise = 0.35 * 0.35;      // of the logarithm of a detection's size

constexpr double kGate = 12.0;           // the most for squared errors over their variances
constexpr double kFarthestStrong = 2.5;  // sizes from where a track was expected
constexpr double kFarthestWeak = 0.6;
constexpr double kSizeGain = 0.3;    // the share of a detection's size that a track takes on
constexpr double kSameObject = 0.4;  // the intersection over union of two boxes
constexpr double kPatience = 1.2;    // seconds that a track outlives its last detection
constexpr double kTentativePatience = 0.25;
constexpr size_t kMostPairs = 32 * kMostTracks;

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

// Keeps the `most` items that come first by `before`, as a heap.
template <class Item, class Before>
void keep_best(std::vector<Item>& heap, size_t most, const Item& item, Before before) {
    if (heap.size() == most) {
        if (!before(item, heap.front())) return;
        std::pop_heap(heap.begin(), heap.end(), before);
        heap.pop_back();
    }
    heap.push_back(item);
    std::push_heap(heap.begin(), heap.end(), before);
}

constexpr auto kStronger = [](const auto& a, const auto& b) {
    return std::tie(b.object.score, a.order) < std::tie(a.object.score, b.order);
};

}  // namespace

bool Track::confirmed() const { return hits >= kConfirmingHits; }

bool Tracker::Pair::operator<(const Pair& other) const {
    return std::tie(weak, cost, track, detection) <
           std::tie(other.weak, other.cost, other.track, other.detection);
}

Tracker::Tracker(double threshold, size_t classes, double usual_size)
    : threshold_(threshold),
      usual_size_(usual_size),
      classes_(classes),
      votes_(kMostTracks * classes) {
    tracks_.reserve(kMostTracks);
    detections_.reserve(kMostTracks);
    pairs_.reserve(kMostPairs);
}

size_t Tracker::memory() const {
    return kMostTracks * (sizeof(Track) + sizeof(Detection) + classes_ * sizeof(double)) +
           kMostPairs * sizeof(Pair);
}

const std::vector<Track>& Tracker::update(const std::vector<edgecount_object>& objects,
                                          double time) {
    const double step = time - time_;
    time_ = time;
    if (step < 0 || step > kLongestStep) reset();
    take_strongest(objects);
    predict(step);
    find_pairs();
    std::bitset<kMostTracks> matched;
    for (const Pair& pair : pairs_) {
        Detection& detection = detections_[pair.detection];
        if (matched[pair.track] || detection.matched) continue;
        matched[pair.track] = detection.matched = true;
        correct(pair.track, detection.object);
    }
    drop_lost();
    start_tracks();
    return tracks_;
}

void Tracker::take_strongest(const std::vector<edgecount_object>& objects) {
    detections_.clear();
    for (size_t order = 0; order < objects.size(); ++order) {
        edgecount_object object = objects[order];
        object.width = object.width > 0 ? object.width : usual_size_;
        object.height = object.height > 0 ? object.height : usual_size_;
        keep_best(detections_, kMostTracks, {object, order}, kStronger);
    }
    std::sort(detections_.begin(), detections_.end(),
              [](const Detection& a, const Detection& b) { return a.order < b.order; });
}

void Tracker::predict(double step) {
    const double added = kAcceleration * step;
    for (Track& track : tracks_) {
        track.step_from = track.step_to;
        track.xy = track.xy + track.velocity * step;
        track.position_variance +=
            2 * step * track.covariance + step * step * (track.speed_variance + added / 3);
        track.covariance += step * (track.speed_variance + added / 2);
        track.speed_variance += added;
    }
}

// Strong detections first, and the likeliest pair first.
void Tracker::find_pairs() {
    pairs_.clear();
    for (size_t row = 0; row < tracks_.size(); ++row) {
        const Track& track = tracks_[row];
        const double spread = track.position_variance + kPositionNoise;
        for (size_t column = 0; column < detections_.size(); ++column) {
            const edgecount_object& object = detections_[column].object;
            const Point apart = (centre(object) - track.xy) / track.size;
            const bool weak = object.score < threshold_;
            const double farthest = weak ? kFarthestWeak : kFarthestStrong;
            if (dot(apart, apart) > farthest * farthest) continue;
            const double growth =
                std::log(object.width * object.height / (track.size.x * track.size.y)) / 2;
            const double error = dot(apart, apart) / spread + growth * growth / kSizeNoise;
            if (std::isnan(error) || error > kGate) continue;
            // Twice the negative log-likelihood, so a vague track does not take a sure one's
            // object.
            const Pair pair{weak, error + 2 * std::log(spread), static_cast<uint16_t>(row),
                            static_cast<uint16_t>(column)};
            keep_best(pairs_, kMostPairs, pair, std::less<>());
        }
    }
    std::sort_heap(pairs_.begin(), pairs_.end());
}

void Tracker::correct(size_t row, const edgecount_object& found) {
    Track& track = tracks_[row];
    const double gain = track.position_variance / (track.position_variance + kPositionNoise);
    const double speed_gain = track.covariance / (track.position_variance + kPositionNoise);
    const Point error = centre(found) - track.xy;
    track.step_to = track.xy = track.xy + error * gain;
    track.velocity = track.velocity + error * speed_gain;
    track.speed_variance -= speed_gain * track.covariance;
    track.position_variance *= 1 - gain;
    track.covariance *= 1 - gain;
    track.size = track.size + (size_of(found) - track.size) * kSizeGain;
    track.seen = time_;
    ++track.hits;
    vote(row, found);
}

void Tracker::vote(size_t row, const edgecount_object& found) {
    double* votes = &votes_[row * classes_];
    votes[found.class_id] += found.score;
    tracks_[row].class_id = static_cast<int>(std::max_element(votes, votes + classes_) - votes);
}

void Tracker::drop_lost() {
    size_t kept = 0;
    for (size_t row = 0; row < tracks_.size(); ++row) {
        const Track& track = tracks_[row];
        if (time_ - track.seen > (track.confirmed() ? kPatience : kTentativePatience)) continue;
        if (kept != row) {
            tracks_[kept] = track;
            std::copy_n(&votes_[row * classes_], classes_, &votes_[kept * classes_]);
        }
        ++kept;
    }
    tracks_.resize(kept);
}

// From the spare detections, best first, less those that repeat a matched or a better one.
void Tracker::start_tracks() {
    std::sort(detections_.begin(), detections_.end(), [](const Detection& a, const Detection& b) {
        return a.matched == b.matched ? kStronger(a, b) : a.matched;
    });
    for (auto spare = detections_.begin(); spare != detections_.end(); ++spare) {
        const edgecount_object& object = spare->object;
        if (spare->matched || object.score < threshold_ || tracks_.size() == kMostTracks) continue;
        const auto repeated = [&](const Detection& other) {
            return same_object(object, other.object);
        };
        if (std::any_of(detections_.begin(), spare, repeated)) continue;
        Track& track = tracks_.emplace_back();
        track.id = next_id_++;
        track.xy = track.origin = track.step_from = track.step_to = centre(object);
        track.size = size_of(object);
        track.position_variance = kPositionNoise;
        track.speed_variance = kFirstSpeed;
        track.seen = time_;
        std::fill_n(&votes_[(tracks_.size() - 1) * classes_], classes_, 0);
        vote(tracks_.size() - 1, object);
    }
}

}  // namespace edgecount
