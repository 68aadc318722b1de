// Adding up crossings for each interval, with the share of it that was seen.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "edgecount.h"

namespace edgecount {

class Intervals {
  public:
    static constexpr double kShortest = 0.1;  // seconds; it bounds how many are open at once

    Intervals(size_t lines, size_t classes);

    [[nodiscard]] size_t memory() const;
    // In seconds, while none is open.
    void set_length(double length) { length_ = length; }

    // Time has come this far, and all of it after `seen_since` was seen.
    void reach(double time, std::optional<double> seen_since);
    // `speed` is rounded to a tenth, or NaN.
    void add(const edgecount_crossing& crossing, double speed);
    // Ends the newest one with a stream, whose last frame lasted for `step` seconds from `time`.
    void cut(double time, double step, bool seen);
    // Those that have ended by this time, but never the newest.
    void close(double before);
    void close_all();

    [[nodiscard]] const std::vector<edgecount_interval>& closed() const { return closed_; }
    void forget_closed();

  private:
    struct Interval {
        double start, end, seen;
    };

    // How often one speed was measured in one interval, at one line and in one direction.
    using SpeedKey = std::tuple<double, size_t, double>;  // the interval's start, the way, km/h
    using Tally = std::pair<SpeedKey, uint64_t>;

    edgecount_speeds take_speeds(double start, size_t way);
    void open(double first, double stop);
    void close_next();
    [[nodiscard]] bool any_open() const { return closed_.size() < all_.size(); }

    size_t classes_, ways_, counts_each_;
    double length_ = 0;
    double newest_ = 0;             // its number of lengths from time 0
    std::vector<Interval> all_;     // the closed ones, and then the open ones
    std::vector<uint64_t> counts_;  // likewise
    std::vector<edgecount_interval> closed_;
    std::vector<Tally> tallies_;            // of the open ones, sorted
    std::vector<edgecount_speeds> speeds_;  // of the closed ones
};

}  // namespace edgecount
