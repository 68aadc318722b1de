// Counting the tracks that cross a line, once for each real crossing.
//
// A track's steps over a line are added up, +1 forwards and -1 backwards, so wobbling cancels out.
// What is left counts when the track is clear of the line, or ends while it is on the move. It is
// reported a little later, so that the rest of the track has a say in its class.
#pragma once

#include <vector>

#include "analytics/tracker.hpp"
#include "edgecount.h"
#include "geometry/point.hpp"

namespace edgecount {

constexpr double kNearALine = 3;  // sizes; farther traffic has no say in the rate or the area

class LineCounter {
  public:
    using Lines = std::vector<std::vector<Point>>;

    // `is_long` says of each class whether its objects may be long enough to be seen as two.
    LineCounter(Lines lines, std::vector<bool> is_long, size_t most_tracks);

    // A passage, and its crossings while they wait and once they are settled.
    static size_t bytes_per_track() { return sizeof(Passage) + 4 * sizeof(edgecount_crossing); }

    // Puts the same lines somewhere else, as on a frame of another size.
    void move_lines(Lines lines) { lines_ = std::move(lines); }
    // Takes one frame's tracks, and adds the crossings that are now settled to `settled`.
    void update(const std::vector<Track>& tracks, uint64_t frame, double time,
                std::vector<edgecount_crossing>& settled);
    // Ends every track, and adds what was left.
    void finish(std::vector<edgecount_crossing>& settled);

    // The time of the earliest crossing that may yet be reported, or infinity.
    [[nodiscard]] double earliest() const;
    // Whether a track is within so many sizes of the box around any segment.
    [[nodiscard]] bool is_near(const Track& track, double sizes) const;

    // The most crossings that a `finish` and then an `update` can settle between them.
    [[nodiscard]] size_t most_settled() const { return waiting_.capacity(); }
    [[nodiscard]] size_t memory() const;

  private:
    // What one track has done at one line.
    struct Passage {
        uint64_t track;
        size_t line;
        int steps = 0;       // over the line and not yet counted
        uint64_t frame = 0;  // of the last such step
        double time = 0;
        bool leaving = false;  // it would count, if the track ended now
        int class_id = 0;
        int counted = 0;  // the direction in which it last counted
        double counted_time = 0;
        bool ended = false;
    };

    void add_step(uint64_t track, Point before, Point after, uint64_t frame, double time);
    void judge(const std::vector<Track>& tracks, const Track& track, Passage& passage);
    [[nodiscard]] bool has_counted_twin(const std::vector<Track>& tracks, const Track& track,
                                        const Passage& passage) const;
    void count(Passage& passage);
    void end(Passage& passage);

    Lines lines_;
    std::vector<bool> is_long_;
    std::vector<Passage> passages_;  // sorted by track and line
    std::vector<edgecount_crossing> waiting_;
};

}  // namespace edgecount
