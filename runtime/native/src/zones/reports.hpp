// Each zone's figures in a frame: its count, and how many of its spaces are taken.
#pragma once

#include <vector>

#include "edgecount.h"
#include "zones/zone_counter.hpp"
#include "zones/zones.hpp"

namespace edgecount {

class ZoneReports {
  public:
    // For frames of one size. `zones` and `classes` must outlive it.
    ZoneReports(const Zones& zones, Geometry geometry, const std::vector<ObjectClass>& classes);

    // Each is valid until the next call.
    std::vector<edgecount_zone>& of(const ZoneCounter& counts);
    std::vector<edgecount_zone>& unseen();

    // For each of those zones, the part of its count that takes spaces.
    [[nodiscard]] const double* parked() const { return parked_.data(); }
    // NaN for each class.
    [[nodiscard]] const double* unknown_classes() const { return unknown_classes_.data(); }

  private:
    void make_unseen(size_t index);

    const std::vector<Zone>& drawn_;
    const std::vector<ObjectClass>& classes_;
    std::vector<edgecount_zone> zones_;
    std::vector<double> unknown_classes_, parked_;
};

edgecount_spaces spaces_of(const std::vector<edgecount_zone>& zones);

}  // namespace edgecount
