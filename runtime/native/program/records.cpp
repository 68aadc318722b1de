#include "records.hpp"

#include <cmath>
#include <cstdio>

#include "../src/error.hpp"
#include "../src/json.hpp"

namespace edgecount {
namespace {

void print(const Json& record) {
    // A file's name need not be UTF-8.
    const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (std::puts(line.c_str()) == EOF || std::fflush(stdout) != 0) {
        fail(EDGECOUNT_INTERNAL_ERROR,
             "the output cannot be written; check that its disk has room");
    }
}

double rounded(double value, double parts) { return std::round(value * parts) / parts; }

Json classes_of(const edgecount_info& info, const double* counts) {
    Json classes = Json::object();
    for (size_t id = 0; id < info.class_count; ++id) classes[info.class_names[id]] = counts[id];
    return classes;
}

Json zone_of(const edgecount_info& info, const edgecount_zone& zone) {
    Json record{{"count", zone.count}};
    if (zone.capacity > 0) {
        if (zone.outside < 1) {
            record["capacity"] = zone.capacity;
            record["free"] = std::max(zone.capacity - zone.count, 0.0);
            record["occupancy"] = zone.count / zone.capacity;
        }
        record["taken"] = zone.taken;
        if (zone.unknown > 0) record["unknown"] = zone.unknown;
        if (zone.capacity == 1)
            record["occupied"] = zone.unknown > 0 ? Json() : Json(zone.taken > 0);
    }
    if (info.names_classes != 0) record["classes"] = classes_of(info, zone.class_counts);
    return record;
}

Json objects_of(const edgecount_info& info, const edgecount_result& result) {
    Json objects = Json::array();
    for (size_t index = 0; index < result.object_count; ++index) {
        const edgecount_object& object = result.objects[index];
        objects.push_back({{"x", rounded(object.x, 100)},
                           {"y", rounded(object.y, 100)},
                           {"class", info.class_names[object.class_id]},
                           {"score", rounded(object.score, 1e4)},
                           {"width", rounded(object.width, 100)},  // NaN is written as null
                           {"height", rounded(object.height, 100)}});
    }
    return objects;
}

}  // namespace

void Records::print_count(const edgecount_frame& frame, std::optional<uint64_t> number,
                          const edgecount_result& result, double seconds) const {
    Json record{{"type", "count"},
                {"source", source},
                {"count", result.count},
                {"classes", classes_of(info, result.class_counts)},
                {"width", frame.width},
                {"height", frame.height},
                {"model", info.model},
                {"model_sha256", info.model_sha256},
                {"licence", info.licence},
                {"backend", info.backend},
                {"precision", info.precision},
                {"scale", result.scale},
                {"tiles", result.tiles},
                {"seconds", rounded(seconds, 1e4)}};
    if (number) {
        record["frame"] = *number;
        record["elapsed"] = rounded(frame.time, 1e3);
    }
    for (size_t index = 0; index < result.zone_count; ++index) {
        // Appended, since looking a name up would take longer with every zone.
        if (index == 0) record["zones"] = Json::object();
        record["zones"].get_ref<Json::object_t&>().emplace_back(result.zones[index].name,
                                                                zone_of(info, result.zones[index]));
    }
    if (const edgecount_spaces& spaces = result.spaces; spaces.capacity > 0) {
        record["spaces"] = {{"capacity", spaces.capacity},
                            {"taken", spaces.taken},
                            {"free", spaces.free},
                            {"unknown", spaces.unknown}};
    }
    if (lists_objects) record["objects"] = objects_of(info, result);
    print(record);
}

void Records::print_crossings(const edgecount_result& result) const {
    for (size_t index = 0; index < result.crossing_count; ++index) {
        const edgecount_crossing& crossing = result.crossings[index];
        const edgecount_line& line = result.lines[crossing.line];
        print({{"type", "crossing"},
               {"source", source},
               {"line", line.name},
               {"direction", crossing.direction > 0 ? line.forward_name : line.backward_name},
               {"track", crossing.track},
               {"class", info.class_names[crossing.class_id]},
               {"frame", crossing.frame},
               {"elapsed", rounded(crossing.time, 1e3)}});
    }
}

void Records::print_error(const std::string& message) const {
    print({{"type", "error"}, {"source", source}, {"error", message}});
}

void Records::print_self_test(const char* failure) const {
    print({{"type", "self_test"},
           {"model", info.model},
           {"backend", info.backend},
           {"precision", info.precision},
           {"passed", failure == nullptr},
           {"error", failure == nullptr ? Json() : Json(failure)}});
}

}  // namespace edgecount
