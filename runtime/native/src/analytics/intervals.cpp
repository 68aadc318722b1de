#include "analytics/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace edgecount {
namespace {

constexpr int kMostSkipped = 100;  // in a row that nobody saw; more are reported as one
// Those, and the shortest ones that can be waiting for a crossing.
constexpr size_t kMostIntervals = kMostSkipped + 50;
constexpr double kRounding = 1e-9;
constexpr size_t kSpeedsPerWay = 4096, kMostSpeeds = 65536;  // that differ, in the open intervals

}  // namespace

Intervals::Intervals(size_t lines, size_t classes)
    : classes_(classes), ways_(2 * lines), counts_each_(ways_ * classes) {
    tallies_.reserve(std::min(kSpeedsPerWay * ways_, kMostSpeeds));
    speeds_.reserve(kMostIntervals * ways_);
    all_.reserve(kMostIntervals);
    closed_.reserve(kMostIntervals);
    counts_.reserve(kMostIntervals * counts_each_);
}

size_t Intervals::memory() const {
    return kMostIntervals * (sizeof(Interval) + sizeof(edgecount_interval) +
                             counts_each_ * sizeof(uint64_t) + ways_ * sizeof(edgecount_speeds)) +
           tallies_.capacity() * sizeof(Tally);
}

void Intervals::reach(double time, std::optional<double> seen_since) {
    const double number = std::floor(time / length_ + kRounding);
    if (!any_open()) newest_ = number - 1;
    if (number - newest_ > kMostSkipped + 1) open(newest_ + 1, number);
    while (newest_ < number) open(newest_ + 1, newest_ + 2);
    for (size_t index = closed_.size(); seen_since && index < all_.size(); ++index) {
        Interval& interval = all_[index];
        const double start = std::max(interval.start, *seen_since);
        interval.seen += std::max(std::min(interval.end, time) - start, 0.0);
    }
}

void Intervals::open(double first, double stop) {
    all_.push_back({first * length_, stop * length_, 0});
    counts_.resize(counts_.size() + counts_each_);
    newest_ = stop - 1;
}

void Intervals::add(const edgecount_crossing& crossing, double speed) {
    size_t index = closed_.size();
    while (index + 1 < all_.size() && crossing.time + kRounding >= all_[index].end) ++index;
    const size_t way = 2 * crossing.line + (crossing.direction > 0 ? 0 : 1);
    ++counts_.at(index * counts_each_ + way * classes_ + static_cast<size_t>(crossing.class_id));
    if (std::isnan(speed)) return;
    const Tally none{{all_[index].start, way, speed}, 0};
    auto tally = std::lower_bound(tallies_.begin(), tallies_.end(), none);
    if (tally == tallies_.end() || tally->first != none.first) tally = tallies_.insert(tally, none);
    ++tally->second;
}

void Intervals::cut(double time, double step, bool seen) {
    if (!any_open()) return;
    Interval& last = all_.back();
    last.end = std::min(last.end, time + step);
    if (seen) last.seen += last.end - time;
    const auto counts = counts_.end() - static_cast<std::ptrdiff_t>(counts_each_);
    const bool empty =
        std::all_of(counts, counts_.end(), [](uint64_t count) { return count == 0; });
    if (empty && last.end - last.start < 1e-6 && last.start != 0) {
        all_.pop_back();
        counts_.erase(counts, counts_.end());
    }
}

void Intervals::close(double before) {
    while (closed_.size() + 1 < all_.size() && all_[closed_.size()].end <= before + kRounding) {
        close_next();
    }
}

void Intervals::close_all() {
    while (any_open()) close_next();
}

void Intervals::close_next() {
    const auto [start, end, seen] = all_[closed_.size()];
    const double coverage = std::clamp(seen / std::max(end - start, kRounding), 0.0, 1.0);
    for (size_t way = 0; way < ways_; ++way) speeds_.push_back(take_speeds(start, way));
    closed_.push_back({start, end, std::round(coverage * 1e4) / 1e4,
                       &counts_[closed_.size() * counts_each_], &speeds_[closed_.size() * ways_]});
}

// Intervals close in order, so these come first.
edgecount_speeds Intervals::take_speeds(double start, size_t way) {
    const auto stop =
        std::lower_bound(tallies_.begin(), tallies_.end(), Tally{{start, way, HUGE_VAL}, 0});
    double count = 0, sum = 0, p85 = 0, slower = 0;
    for (auto each = tallies_.begin(); each != stop; ++each)
        count += static_cast<double>(each->second);
    const double rank = 0.85 * (count - 1);
    for (auto each = tallies_.begin(); each != stop; ++each) {
        const double speed = std::get<2>(each->first), often = static_cast<double>(each->second);
        sum += often * speed;
        // Its share of the two speeds on either side of that rank.
        p85 += speed * std::max(std::min(slower + often, rank + 1) - std::max(slower, rank), 0.0);
        slower += often;
    }
    tallies_.erase(tallies_.begin(), stop);
    if (count == 0) return {NAN, NAN, 0};
    return {std::nearbyint(10 * sum / count) / 10, std::nearbyint(10 * p85) / 10,
            static_cast<uint64_t>(count)};
}

void Intervals::forget_closed() {
    const auto closed = static_cast<std::ptrdiff_t>(closed_.size());
    all_.erase(all_.begin(), all_.begin() + closed);
    counts_.erase(counts_.begin(),
                  counts_.begin() + closed * static_cast<std::ptrdiff_t>(counts_each_));
    closed_.clear();
    speeds_.clear();
}

}  // namespace edgecount
