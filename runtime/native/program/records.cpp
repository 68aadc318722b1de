#include "records.hpp"

#include <array>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numeric>

#include "system/error.hpp"
#include "system/files.hpp"
#include "system/json.hpp"

namespace edgecount {
namespace {

constexpr double kLongestDelay = 10;  // seconds; every crossing is reported sooner
constexpr std::string_view kTooFewFrames = "too few frames";

void print(const Json& record) {
    // A file's name need not be UTF-8.
    const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (std::puts(line.c_str()) == EOF || std::fflush(stdout) != 0) {
        fail(EDGECOUNT_INTERNAL_ERROR,
             "the output cannot be written; check that its disk has room");
    }
}

double rounded(double value, double parts) { return std::round(value * parts) / parts; }

// In UTC, as ISO 8601 writes it.
std::string time_of_day() {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    const auto milliseconds = static_cast<int64_t>(1e3 * now.count());
    const std::time_t seconds = milliseconds / 1000;
    std::tm parts{};
    std::array<char, 32> whole{};
    (void)std::strftime(whole.data(), whole.size(), "%FT%T", gmtime_r(&seconds, &parts));
    return text(whole.data(), ".", text(1000 + milliseconds % 1000).substr(1), "+00:00");
}

// Objects are counted in whole numbers. NaN is written as null.
Json figure(double count) {
    const bool whole = count == std::floor(count) && count < 1e15;
    return whole ? Json(static_cast<int64_t>(count)) : Json(count);
}

Json classes_of(const edgecount_info& info, const double* counts) {
    Json classes = Json::object();
    for (size_t id = 0; id < info.class_count; ++id) {
        if (!std::isnan(counts[id])) classes[info.class_names[id]] = figure(counts[id]);
    }
    return classes;
}

Json zone_of(const edgecount_info& info, const edgecount_zone& zone, double parked) {
    const bool seen = !std::isnan(zone.count);
    Json record{{"count", figure(zone.count)}};
    if (zone.capacity > 0) {
        record["capacity"] = zone.capacity;
        if (seen) {
            record["free"] = figure(std::max(zone.capacity - zone.unknown - parked, 0.0));
            record["occupancy"] = parked / zone.capacity;
        }
        record["taken"] = zone.taken;
        if (zone.unknown > 0) record["unknown"] = zone.unknown;
        if (zone.capacity == 1)
            record["occupied"] = zone.unknown > 0 ? Json() : Json(zone.taken > 0);
    }
    if (!seen && zone.outside < 0.5) {  // behind a vehicle, or the camera has moved
        record["in_view"] = 0.0;
    } else if (zone.outside > 0.1) {
        record["in_view"] = rounded(1 - zone.outside, 1e3);
    }
    if (seen && info.names_classes != 0) record["classes"] = classes_of(info, zone.class_counts);
    return record;
}

// Appended, since looking a name up would take longer with every zone or line.
void append(Json& object, const char* name, Json value) {
    if (object.is_null()) object = Json::object();
    object.get_ref<Json::object_t&>().emplace_back(name, std::move(value));
}

void add_moment(Json& record, uint64_t frame, double elapsed,
                const std::string& time = time_of_day()) {
    record["frame"] = frame;
    record["time"] = time;
    record["elapsed"] = rounded(elapsed, 1e3);
}

void add_spaces(Json& record, const edgecount_spaces& spaces) {
    if (spaces.capacity == 0) return;
    record["spaces"] = {{"capacity", spaces.capacity},
                        {"taken", spaces.taken},
                        {"free", spaces.free},
                        {"unknown", spaces.unknown}};
}

// `counts` are each class's crossings forward, and then backward.
Json line_of(const edgecount_info& info, const edgecount_line& line, const uint64_t* counts,
             const edgecount_speeds* speeds, bool seen) {
    const uint64_t* backward = counts + info.class_count;
    Json record{{"forward", std::accumulate(counts, backward, uint64_t{0})},
                {"backward", std::accumulate(backward, backward + info.class_count, uint64_t{0})}};
    for (size_t id = 0; id < info.class_count; ++id) {
        record["classes"][info.class_names[id]] = counts[id] + backward[id];
        record["forward_classes"][info.class_names[id]] = counts[id];
        record["backward_classes"][info.class_names[id]] = backward[id];
    }
    for (const char* way : {"forward_speed", "backward_speed"}) {
        record[way] = {
            {"mean", speeds->mean}, {"p85", speeds->p85}, {"measured", speeds->measured}};
        ++speeds;
    }
    if (!seen && record["forward"] == 0 && record["backward"] == 0) {
        for (Json& value : record) value = nullptr;
    }
    record["forward_name"] = line.forward_name;
    record["backward_name"] = line.backward_name;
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
                {"count", figure(result.count)},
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
        add_moment(record, *number, frame.time);
        if (recorded) record["recorded"] = true;
        if (spares) record["reused"] = result.reused;
    }
    if (result.zones_size_assumed != 0) record["zones_size_assumed"] = true;
    if (result.fault != nullptr) record["fault"] = result.fault;
    for (size_t index = 0; index < result.zone_count; ++index) {
        const edgecount_zone& zone = result.zones[index];
        Json figures = zone_of(info, zone, result.parked[index]);
        if (number && zone.capacity == 1) figures["since"] = rounded(result.since[index], 1e6);
        append(record["zones"], zone.name, std::move(figures));
    }
    add_spaces(record, result.spaces);
    if (lists_objects) record["objects"] = objects_of(info, result);
    print(record);
}

void Records::print_gap(const edgecount_frame& frame, uint64_t number,
                        const edgecount_result& result) const {
    Json record{{"type", "gap"}, {"source", source}, {"count", nullptr}, {"reason", result.gap}};
    add_moment(record, number, frame.time);
    if (recorded) record["recorded"] = true;
    add_spaces(record, result.spaces);
    print(record);
}

void Records::print_flow(const edgecount_result& result, const edgecount_frame& frame) {
    const double time = frame.time;
    // Named by a frame with traffic in it, which no other run has, and a rerun gives again.
    if (run.empty() && result.crossing_count > 0) {
        const edgecount_plane& pixels = frame.planes[0];
        std::string sample;
        for (size_t at = 0; at < pixels.size; at += 61)
            sample += static_cast<char>(pixels.data[at]);
        run = "c" + sha256(sample).substr(0, 8);
    }
    const auto name = [&](uint64_t id) {
        std::array<char, 24> digits{};
        (void)std::snprintf(digits.data(), digits.size(), "%08" PRIx64, id);
        return run + digits.data();
    };
    moments.try_emplace(time, time_of_day(),
                        result.fault != nullptr && result.fault == kTooFewFrames);
    for (size_t index = 0; index < result.crossing_count; ++index) {
        const edgecount_crossing& crossing = result.crossings[index];
        const edgecount_line& line = result.lines[crossing.line];
        Json record{{"type", "crossing"},
                    {"source", source},
                    {"line", line.name},
                    {"direction", crossing.direction > 0 ? line.forward_name : line.backward_name},
                    {"track", crossing.track},
                    {"class", info.class_names[crossing.class_id]},
                    {"speed", result.details[index].speed},
                    {"id", name(result.details[index].id)},
                    {"vehicle", name(result.details[index].vehicle)}};
        const auto& [counted_at, too_few] = moments[crossing.time];
        add_moment(record, crossing.frame, crossing.time, counted_at);
        if (too_few) record["fault"] = kTooFewFrames;
        print(record);
    }
    moments.erase(moments.begin(), moments.lower_bound(time - kLongestDelay));
    for (size_t index = 0; index < result.interval_count; ++index) {
        const edgecount_interval& interval = result.intervals[index];
        Json lines;
        for (size_t line = 0; line < result.line_count; ++line) {
            const uint64_t* counts = &interval.crossings[2 * line * info.class_count];
            append(lines, result.lines[line].name,
                   line_of(info, result.lines[line], counts, &interval.speeds[2 * line],
                           interval.coverage > 0));
        }
        print({{"type", "flow"},
               {"source", source},
               {"start", rounded(interval.start, 1e6)},
               {"end", rounded(interval.end, 1e6)},
               {"coverage", interval.coverage},
               {"lines", lines},
               {"time", time_of_day()},
               {"elapsed", rounded(time, 1e3)}});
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
