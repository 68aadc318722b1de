// Zones and counting lines, as a GeoJSON file gives them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundle/classes.hpp"
#include "geometry/grid.hpp"
#include "ground/points.hpp"
#include "zones/region.hpp"

namespace edgecount {

// The only classes that a zone or a line counts, or with no names all.
struct ClassFilter {
    std::vector<std::string> names;
    std::vector<bool> chosen;  // by class id, once the model is known

    [[nodiscard]] bool counts(size_t id) const { return chosen.empty() || chosen[id]; }
    // Whether one takes a space. `usually` is the model's own word on its class.
    [[nodiscard]] bool parks(size_t id, bool usually) const {
        return chosen.empty() ? usually : chosen[id];
    }
};

struct Zone {
    std::string name;
    std::vector<Polygon> polygons;
    int capacity = 0;  // or none
    ClassFilter classes;
};

struct Line {
    std::string name, forward, backward;
    std::vector<Point> points;
    ClassFilter classes;
};

struct Zones {
    std::string source;  // for messages
    std::vector<Zone> zones;
    std::vector<Line> lines;
    std::vector<GroundPoint> ground;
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
    // The camera that the ground points give, for frames of this size.
    [[nodiscard]] Projection projection_on(Size frame) const;
    // Finds the filters' names among a model's classes. Throws for one that is not there.
    void choose_classes(const std::vector<ObjectClass>& classes);
    // Roughly the bytes that they take, with their copies in a frame's pixels and their results.
    [[nodiscard]] size_t memory() const;
};

bool same_shape(Size first, Size second);

Zones parse_zones(const std::string& content, const std::string& source);
Zones read_zones(const std::string& path);

}  // namespace edgecount
