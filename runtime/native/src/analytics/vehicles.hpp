// Which crossings are one vehicle's, though its track may have broken between two lines. A track
// that comes to its first line takes over from one that has crossed a single line, if it began
// where that one was lost or was heading, and went the same way.
//
// A vehicle may also be hidden just as it crosses a line. So a new track that carries on from a
// lost one is traced back to where that ended, and the line counter sees the step between them.
#pragma once

#include <array>
#include <vector>

#include "analytics/tracker.hpp"

namespace edgecount {

class Vehicles {
  public:
    explicit Vehicles(size_t most_tracks) { journeys_.reserve(most_tracks); }

    static size_t bytes_per_track() { return sizeof(Journey); }

    // Takes a frame's tracks, which are the tracker's, before its crossings.
    void update(const std::vector<Track>& tracks, double time, Tracker& tracker);
    void reset() { journeys_.clear(); }
    // The id of the vehicle's first crossing. `own` is this one's.
    uint64_t name(const edgecount_crossing& crossing, uint64_t own);

  private:
    struct Neighbour {
        uint64_t track = 0;
        Point xy{HUGE_VAL, HUGE_VAL};
    };
    // One track's, since it got under way.
    struct Journey {
        uint64_t track;
        Point origin, first_heading;
        double began;
        Point course;  // when it last moved
        // When it was last found:
        Point xy{}, size{};
        double time = 0;
        std::array<Neighbour, 3> nearest{};
        uint64_t vehicle = 0;
        size_t entry = 0;  // its line and direction, from 1, while it has crossed no other
        bool is_new = true, ended = false, has_heir = false;
    };

    std::vector<Journey>::iterator place_of(uint64_t track);
    template <class Eligible>
    Journey* nearest_to(const Journey& later, Eligible eligible);
    void find_neighbours(Journey& journey) const;
    void inherit(const Journey& later, Tracker& tracker);
    static double miss(const Journey& earlier, const Journey& later);

    std::vector<Journey> journeys_;  // by track
};

}  // namespace edgecount
