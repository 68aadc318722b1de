// How much of the picture, and how many frames, the tracker needs for the traffic at the lines.
// Both follow from the last vehicles that came near a line, so an empty road changes nothing.
#pragma once

#include <array>
#include <vector>

#include "analytics/crossings.hpp"

namespace edgecount {

class Approaches {
  public:
    // `for_speeds` has each vehicle followed for longer, and more closely.
    void update(const std::vector<Track>& tracks, const LineCounter& lines, double time,
                bool for_speeds);
    // Frames a second to take, of those that come `period` seconds apart.
    [[nodiscard]] double rate(double period, bool for_speeds) const;
    // In pixels of the frame, around the lines. Infinite while the traffic is not known.
    [[nodiscard]] double margin(double scale) const;

  private:
    struct Vehicle {
        uint64_t track;
        double speed, margin;  // in its own sizes a second, and in pixels
    };

    [[nodiscard]] bool knows_traffic() const;
    [[nodiscard]] double most(double Vehicle::*figure) const;

    std::array<Vehicle, 16> vehicles_{};  // the newest tracks; an empty place has the track 0
    bool has_newcomer_ = false;
};

}  // namespace edgecount
