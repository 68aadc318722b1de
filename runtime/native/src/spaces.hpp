// Each zone's figures in a frame: its count, and how many of its spaces are taken.
#pragma once

#include <vector>

#include "edgecount.h"
#include "tally.hpp"
#include "zones.hpp"

namespace edgecount {

class Spaces {
  public:
    // For frames of one size. `zones` must outlive it.
    Spaces(const Zones& zones, Geometry geometry);

    // Fills in the zones and the spaces of `result`.
    void report(const Tally& tally, edgecount_result& result);

  private:
    std::vector<edgecount_zone> zones_;
};

}  // namespace edgecount
