// Zones and counting lines, as a GeoJSON file gives them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/grid.hpp"
#include "zones/region.hpp"

namespace edgecount {

struct Zone {
    std::string name;
    std::vector<Polygon> polygons;
    int capacity = 0;  // or none
};

struct Line {
    std::string name, forward, backward;
    std::vector<Point> points;
};

struct Zones {
    std::string source;  // for messages
    std::vector<Zone> zones;
    std::vector<Line> lines;
    std::optional<Size> size;  // of the image that they were drawn on
    bool is_file = false;
    bool y_is_up = false;  // a GIS hangs a plain photo below its origin

    [[nodiscard]] bool empty() const { return zones.empty() && lines.empty(); }
    [[nodiscard]] bool has_spaces() const {
        return std::any_of(zones.begin(), zones.end(),
                           [](const Zone& zone) { return zone.capacity > 0; });
    }
    // From the file's pixels to those of `image`, which is `frame` or a resized copy of it.
    // Throws if they were drawn for a frame of another shape.
    [[nodiscard]] Point stretch(Size frame, Size image) const;
    // Roughly the bytes that they take, with their copies in a frame's pixels and their results.
    [[nodiscard]] size_t memory() const;
};

Zones parse_zones(const std::string& content, const std::string& source);
Zones read_zones(const std::string& path);

}  // namespace edgecount
