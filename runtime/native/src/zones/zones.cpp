#include "zones/zones.hpp"

#include <cmath>
#include <set>

#include "system/error.hpp"
#include "system/files.hpp"
#include "system/json.hpp"

namespace edgecount {
namespace {

constexpr double kFarthest = 1e9;    // beyond any image
constexpr double kSameShape = 0.02;  // 1920x1080 is often coded as 1920x1088

std::string trimmed(const std::string& word) {
    const size_t first = word.find_first_not_of(" \t\r\n");
    if (first == std::string::npos) return "";
    return word.substr(first, word.find_last_not_of(" \t\r\n") - first + 1);
}

// GIS programs export `Name` and `CAPACITY` too.
const Json& member(const Json& object, const char* key) {
    static const Json absent;
    if (!object.is_object()) return absent;
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        if (lower(trimmed(name)) == key) return value;
    }
    return absent;
}

std::string text_or(const Json& value, const std::string& otherwise) {
    if (value.is_null()) return otherwise;
    const std::string word = value.is_string() ? trimmed(value.get<std::string>()) : value.dump();
    return word.empty() ? otherwise : checked_name(word);
}

int capacity_of(const Json& value) {
    const std::string word = text_or(value, "");
    if (word.empty()) return 0;
    double capacity = 0;
    if (value.is_number()) {
        capacity = value.get<double>();
    } else if (word.size() < 10 && word.find_first_not_of("0123456789") == std::string::npos) {
        capacity = std::stoi(word);  // digits only, which keeps "1.200" from being read as 1.2
    }
    if (capacity < 1 || capacity > kFarthest || capacity != std::floor(capacity)) {
        throw Fault(text("the capacity is ", one_line(value.dump()),
                         "; give a whole number above zero, or leave it out"));
    }
    return static_cast<int>(capacity);
}

// A GIS or an annotation tool has only text to keep a list in, and leaves it empty for all.
ClassFilter filter_of(const Json& value) {
    ClassFilter filter;
    for (const Json& item : value) {  // text alone is its own one item
        if (!item.is_string() || value.is_object()) {
            throw Fault(text("the classes are ", one_line(value.dump()),
                             R"(; write them like ["car", "bus"])"));
        }
        const auto& names = item.get_ref<const std::string&>();
        for (size_t at = 0, stop = 0; at < names.size(); at = stop + 1) {
            stop = value.is_array() ? names.size() : std::min(names.find(',', at), names.size());
            const std::string name = trimmed(names.substr(at, stop - at));
            if (!name.empty()) filter.names.push_back(name);
        }
    }
    return filter;
}

const Json& nonempty_list(const Json& value) {
    if (!value.is_array() || value.empty()) {
        throw Fault(
            "the coordinates are not lists of corners; write a polygon's like "
            "[[[0, 0], [9, 0], [9, 9]]], and a line's like [[0, 0], [9, 0]]");
    }
    return value;
}

std::vector<Point> corners_of(const Json& list) {
    std::vector<Point> corners;
    for (const Json& corner : nonempty_list(list)) {
        const auto usable = [&](size_t axis) {
            return corner[axis].is_number() && std::abs(corner[axis].get<double>()) < kFarthest;
        };
        if (nonempty_list(corner).size() < 2 || !usable(0) || !usable(1)) {
            throw Fault("a corner is not a pair of numbers within any image; correct it");
        }
        corners.push_back({corner[0].get<double>(), corner[1].get<double>()});
    }
    return corners;
}

bool has_area(const Ring& ring) {
    Point along{0, 0};
    for (const Point& corner : ring) {
        const Point to = corner - ring[0];
        if (std::abs(cross(along, to)) > 1e-14 * length(along) * length(to)) return true;
        if (length(to) > length(along)) along = to;
    }
    return false;
}

Polygon polygon_of(const Json& rings) {
    Polygon polygon;
    for (const Json& ring : nonempty_list(rings)) {
        if (!has_area(polygon.emplace_back(corners_of(ring)))) {
            throw Fault(
                "the polygon has no area; give three or more corners that are not in a line");
        }
    }
    return polygon;
}

void check_in_pixels(const std::vector<Polygon>& polygons) {
    const Bounds box = bounds_of(polygons);
    if (std::max(box.right - box.left, box.bottom - box.top) <= 1) {
        throw Fault("it is no larger than a pixel; give pixels, not map coordinates or fractions");
    }
}

const Json& either(const Json& first, const Json& second) {
    return first.is_null() ? second : first;
}

// ArcGIS writes `rings` and `paths`, unless it is told to write GeoJSON.
std::string kind_of(const Json& geometry) {
    if (!member(geometry, "rings").is_null()) return "Polygon";
    if (!member(geometry, "paths").is_null()) return "MultiLineString";
    return text_or(member(geometry, "type"), "missing");
}

void add_feature(const Json& feature, size_t number, Zones& zones) {
    const Json& geometry = either(member(feature, "geometry"), feature);
    const Json& coordinates = either(either(member(geometry, "rings"), member(geometry, "paths")),
                                     member(geometry, "coordinates"));
    const Json& properties = either(member(feature, "properties"), member(feature, "attributes"));
    const std::string kind = kind_of(geometry);
    const auto name = [&](const char* prefix) {
        return text_or(member(properties, "name"),
                       text_or(member(feature, "id"), text(prefix, number)));
    };
    const bool in_parts = lower(kind) == "multilinestring";  // as QGIS saves a shapefile's lines
    if (in_parts && nonempty_list(coordinates).size() > 1) {
        throw Fault("the line is in several parts; draw it as one LineString");
    }
    if (in_parts || lower(kind) == "linestring") {
        Line line{name("line-"), text_or(member(properties, "forward"), "forward"),
                  text_or(member(properties, "backward"), "backward"),
                  corners_of(in_parts ? coordinates[0] : coordinates),
                  filter_of(member(properties, "classes"))};
        check_in_pixels({{line.points}});
        if (line.forward == line.backward) throw Fault("both directions have one name; change one");
        zones.lines.push_back(std::move(line));
        return;
    }
    Zone zone{name("zone-"),
              {},
              capacity_of(member(properties, "capacity")),
              filter_of(member(properties, "classes"))};
    if (lower(kind) == "polygon") {
        zone.polygons.push_back(polygon_of(coordinates));
    } else if (lower(kind) == "multipolygon") {
        for (const Json& part : nonempty_list(coordinates))
            zone.polygons.push_back(polygon_of(part));
    } else {
        throw Fault(text("the geometry is ", one_line(kind),
                         "; give a GeoJSON Polygon, MultiPolygon or LineString"));
    }
    check_in_pixels(zone.polygons);
    zones.zones.push_back(std::move(zone));
}

std::optional<Size> image_size_of(const Json& size) {
    if (size.is_null()) return std::nullopt;
    const auto side = [&](size_t axis) {
        if (!size.is_array() || size.size() != 2 || !size[axis].is_number() ||
            size[axis].get<double>() < 1 || size[axis].get<double>() >= kFarthest) {
            throw Fault(
                text("image_size is ", one_line(size.dump()), "; write it like [1920, 1080]"));
        }
        return static_cast<int>(std::nearbyint(size[axis].get<double>()));
    };
    return Size{side(0), side(1)};
}

std::vector<GroundPoint> ground_of(const Json& list) {
    std::vector<GroundPoint> points;
    for (const Json& point : list) {
        const Json &pixel = member(point, "pixel"), &metres = member(point, "metres");
        try {
            const std::vector<Point> both = corners_of(Json::array({pixel, metres}));
            points.push_back({both[0], both[1]});
        } catch (const Fault&) {
            throw Fault(text("ground point ", points.size() + 1, " lacks its pixel or its metres; ",
                             R"(write it like {"pixel": [320, 200], "metres": [3.5, 20]})"));
        }
    }
    const char* fault = points.empty() ? nullptr : ground_fault(points);
    if (fault != nullptr) throw Fault(text("the ground points ", fault));
    return points;
}

template <class Item>
void check_names(const std::vector<Item>& items, const char* kind) {
    std::set<std::string> names;
    for (const Item& item : items) {
        if (!names.insert(item.name).second) {
            throw Fault(text("two ", kind, " are named '", one_line(item.name), "'; rename one"));
        }
    }
}

bool lies_above_the_image(const Zones& zones) {
    std::vector<Polygon> all;
    for (const Zone& zone : zones.zones) {
        all.insert(all.end(), zone.polygons.begin(), zone.polygons.end());
    }
    for (const Line& line : zones.lines) all.push_back({line.points});
    for (const GroundPoint& point : zones.ground) all.push_back({{point.pixel}});
    const Bounds box = bounds_of(all);
    return box.bottom < -0.2 * box.top;
}

Zones zones_of(const Json& document, const std::string& source) {
    Json features = document.is_array()
                        ? document
                        : either(member(document, "features"), member(document, "geometries"));
    Zones zones{source,
                {},
                {},
                ground_of(member(document, "ground")),
                image_size_of(member(document, "image_size")),
                false};
    const bool is_feature =
        zones.ground.empty() ||
        !either(member(document, "geometry"), member(document, "coordinates")).is_null();
    if (features.is_null()) features = is_feature ? Json::array({document}) : Json::array();
    if (!features.is_array() || (features.empty() && zones.ground.empty())) {
        throw Fault("it holds no features; give a GeoJSON FeatureCollection of polygons and lines");
    }
    for (size_t number = 1; number <= features.size(); ++number) {
        try {
            add_feature(features[number - 1], number, zones);
        } catch (const Fault& fault) {
            throw Fault(text("feature ", number, ": ", fault.what()));
        }
    }
    check_names(zones.zones, "zones");
    check_names(zones.lines, "lines");
    zones.y_is_up = lies_above_the_image(zones);
    // A GIS names its project's coordinate system even over a plain photo.
    if (!zones.y_is_up &&
        !member(member(member(document, "crs"), "properties"), "name").is_null()) {
        throw Fault("it holds map coordinates; give the zones in pixels, with no crs");
    }
    return zones;
}

}  // namespace

bool same_shape(Size first, Size second) {
    const double ratio = 1.0 * first.width * second.height / first.height / second.width;
    return std::abs(ratio - 1) <= kSameShape;
}

Point Zones::stretch(Size frame, Size image) const {
    const Size drawn = size.value_or(frame);
    if (!same_shape(drawn, frame)) {
        fail(EDGECOUNT_BAD_ZONES, frame.width, "x", frame.height, " is not the shape of the ",
             drawn.width, "x", drawn.height, " image that ", source,
             " is for; draw the zones again");
    }
    return {static_cast<double>(image.width) / drawn.width,
            (y_is_up ? -1.0 : 1.0) * image.height / drawn.height};
}

Projection Zones::projection_on(Size frame) const {
    const Point by = stretch(frame, frame);
    std::vector<GroundPoint> upright = ground;
    for (GroundPoint& point : upright) {
        const Point place = point.pixel * by / Point{1.0 * frame.width, 1.0 * frame.height};
        if (std::max(std::abs(place.x - 0.5), std::abs(place.y - 0.5)) > 0.6) {
            fail(EDGECOUNT_BAD_ZONES, "a ground point of ", source,
                 " lies outside the frame; move it, or correct the file's image_size");
        }
        if (y_is_up) point.pixel.y *= -1;
    }
    const Projection drawn = projection_of(upright, size.value_or(frame));
    return {times(drawn[0], by.x), times(drawn[1], std::abs(by.y)), drawn[2]};
}

void Zones::choose_classes(const std::vector<ObjectClass>& classes) {
    std::string known;
    for (const ObjectClass& row : classes) known += text(known.empty() ? "" : ", ", row.name);
    const auto choose = [&](const std::string& owner, ClassFilter& filter) {
        if (!filter.names.empty()) filter.chosen.resize(classes.size());
        for (const std::string& name : filter.names) {
            size_t id = 0;
            while (id < classes.size() && lower(classes[id].name) != lower(name)) ++id;
            if (id == classes.size()) {
                fail(EDGECOUNT_BAD_ZONES, source, ": '", one_line(owner), "' counts '",
                     one_line(name), "', which is no class of this model; choose from: ", known);
            }
            filter.chosen[id] = true;
        }
    };
    for (Zone& zone : zones) choose(zone.name, zone.classes);
    for (Line& line : lines) choose(line.name, line.classes);
}

size_t Zones::memory() const {
    size_t corners = 0;
    for (const Zone& zone : zones) {
        for (const Polygon& polygon : zone.polygons) {
            for (const Ring& ring : polygon) corners += ring.size();
        }
    }
    for (const Line& line : lines) corners += line.points.size();
    // Most of it is the parsed document, whose freed pages the process keeps.
    return 256 * corners + 2048 * (zones.size() + lines.size());
}

Zones parse_zones(const std::string& content, const std::string& source) {
    try {
        return zones_of(parse_json(content), source);
    } catch (const Json::exception& error) {
        fail(EDGECOUNT_BAD_ZONES, source, ": not JSON (", reason(error),
             "); save it as GeoJSON in UTF-8, since this library reads no masks");
    } catch (const Fault& fault) {
        fail(EDGECOUNT_BAD_ZONES, source, ": ", fault.what());
    }
}

Zones read_zones(const std::string& path) {
    const std::optional<std::string> content = read_file(path, 8 * kMiB);
    if (!content) {
        fail(EDGECOUNT_BAD_ZONES, path, " cannot be read; give a GeoJSON file of at most 8 MiB");
    }
    Zones zones = parse_zones(*content, path);
    zones.is_file = true;
    return zones;
}

}  // namespace edgecount
