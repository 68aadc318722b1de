// How fast each track goes on the ground. A vehicle is taken to be a block that stands on the road
// and points the way it goes. Each side of each of its boxes is a plane through the camera that
// touches the block, which for a known heading is linear in the block's motion and size.
#pragma once

#include <vector>

#include "analytics/tracker.hpp"
#include "ground/points.hpp"

namespace edgecount {

// The whole boxes that the tracks have had of late.
class Paths {
  public:
    static constexpr double kReach = 1.5;  // seconds either side of a moment that bear on it

    void allocate(size_t most_tracks);
    [[nodiscard]] size_t memory() const;

    void add(const std::vector<Track>& tracks, double time, const Box& frame);
    // In km/h, or NaN if the track is too short or too far away to say.
    double speed(uint64_t track, double time, const Projection& camera);

  private:
    struct Sighting {
        uint64_t track;
        double time;
        Vector<4> box;  // left, top, right and bottom
    };
    // One side of one box.
    struct Edge {
        double time;      // from the moment
        Vector<4> plane;  // facing out, in standard errors
        double share, weight;
        Vector<9> row;  // of its equation
    };

    // The velocity of the boxes' feet, or NaN.
    Point find_edges(uint64_t track, double time, const Projection& camera);
    double fit(Point velocity);

    std::vector<Sighting> sightings_;
    std::vector<Edge> edges_;
    std::vector<double> misses_;
};

}  // namespace edgecount
