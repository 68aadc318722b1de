// The test vectors, which the Python suite runs too. Each function here answers one kind of case.
#include <cmath>

#include "analytics/crossings.hpp"
#include "analytics/health.hpp"
#include "analytics/speeds.hpp"
#include "analytics/vehicles.hpp"
#include "backends/engine.hpp"
#include "bundle/readout.hpp"
#include "detection/slicing.hpp"
#include "images/frame.hpp"
#include "support.hpp"
#include "system/error.hpp"
#include "system/json.hpp"
#include "zones/bays.hpp"

namespace edgecount {
namespace {

// Only the keys of `expected` are looked at.
void compare(const Json& found, const Json& expected, const Json& tolerance,
             const std::string& place) {
    if (expected.is_number() && found.is_number()) {
        const double allowed =
            tolerance.at("absolute").get<double>() +
            tolerance.at("relative").get<double>() * std::abs(expected.get<double>());
        if (std::abs(found.get<double>() - expected.get<double>()) <= allowed) return;
    } else if (expected.is_object()) {
        for (const auto& item : expected.items()) {
            compare(found.at(item.key()), item.value(), tolerance, text(place, ".", item.key()));
        }
        return;
    } else if (expected.is_array() && found.size() == expected.size()) {
        for (size_t index = 0; index < expected.size(); ++index) {
            compare(found[index], expected[index], tolerance, text(place, "[", index, "]"));
        }
        return;
    } else if (found.dump() == expected.dump()) {  // NaN is written as null
        return;
    }
    FAIL(text(place, " is ", found.dump(), ", and not ", expected.dump()));
}

template <class Answer>
void check_vectors(const char* kind, Answer answer) {
    const Json file = Json::parse(read_file(text(VECTORS, kind, ".json"), kMiB).value_or(""));
    REQUIRE(file.at("version").get<int>() == 1);
    REQUIRE(!file.at("cases").empty());
    for (const Json& each : file["cases"]) {
        compare(answer(each["input"]), each["expected"], each["tolerance"], each["name"]);
    }
}

Json row_of(const edgecount_object& object) {
    return {object.x, object.y, object.width, object.height, object.class_id, object.score};
}

edgecount_object object_of(const Json& row) {
    const auto size = [&](size_t at) { return row[at].is_null() ? NAN : row[at].get<double>(); };
    return {row[0], row[1], size(2), size(3), row[5], row[4]};
}

Json manifests(const Json& input) {
    const Manifest manifest = parse_manifest(input["manifest"].dump(), "the case");
    Json found{{"tile", manifest.tile == 0 ? Json() : Json(manifest.tile)}};
    for (const ObjectClass& row : manifest.classes) {
        found["classes"].push_back({row.name, row.is_long, row.parks});
    }
    for (const Variant& variant : manifest.variants) {
        found["load_by_default"].push_back(variant.loads_by_default());
    }
    return found;
}

Json tiling(const Json& input) {
    const Grid grid{input["alignment"], input["halo"]};
    Json spans = Json::array();
    for (const Span& span : grid.spans(input["length"], grid.fit(input["length"], input["side"]))) {
        spans.push_back({span.start, span.stop, span.core_start, span.core_stop});
    }
    return {{"spans", spans}};
}

Frame frame_of(const Json& input, const std::vector<uint8_t>& bytes) {
    const std::vector<std::string> formats{"rgb", "bgr", "grey", "nv12", "i420"};
    const auto format =
        std::find(formats.begin(), formats.end(), input["format"].get<std::string>());
    return checked_frame({static_cast<int>(format - formats.begin()),
                          input["width"],
                          input["height"],
                          {{bytes.data(), bytes.size(), 0}, {}, {}},
                          0});
}

// The image is put together from small windows, which must not show.
Json pixels(const Json& input) {
    const std::vector<uint8_t> bytes = input["bytes"];
    const Frame frame = frame_of(input, bytes);
    const Size size = scaled_size(frame.size, input["scale"]);
    TileReader reader(frame.format, frame.size, size);
    std::vector<uint8_t> rgb(3 * size.pixels());
    for (int top = 0; top < size.height; top += 3) {
        for (int left = 0; left < size.width; left += 5) {
            std::array<uint8_t, 45> window{};
            reader.fill(frame, {left, top, left + 5, top + 3}, window.data(), {5, 3});
            for (int y = top; y < std::min(top + 3, size.height); ++y) {
                std::copy_n(&window.at(static_cast<size_t>(y - top) * 15),
                            3 * std::min(5, size.width - left),
                            &rgb.at(3 * static_cast<size_t>(y * size.width + left)));
            }
        }
    }
    return {{"width", size.width}, {"height", size.height}, {"rgb", rgb}};
}

Json peaks(const Json& input) {
    Manifest manifest;
    manifest.stride = 8;
    manifest.classes.resize(input["classes"]);
    std::vector<std::vector<float>> values;
    std::vector<const float*> buffers;
    for (const auto& item : input["maps"].items()) {
        manifest.outputs.push_back({item.key(), 0});
        buffers.push_back(values.emplace_back(item.value().get<std::vector<float>>()).data());
    }
    const Maps maps = maps_of(manifest, {input["columns"], input["rows"]}, buffers);
    const PeakDecoder decoder{input["threshold"], input["radius"], input.value("spacing", 0.0F)};
    Json objects = Json::array();
    for (int row = 0; row < maps.cells.height; ++row) {
        for (int column = 0; column < maps.cells.width; ++column) {
            if (!is_peak(maps, decoder, column, row)) continue;
            objects.push_back(row_of(object_at(maps, column, row)));
        }
    }
    return {{"objects", objects}};
}

Json zones(const Json& input) {
    const Size image{input["width"], input["height"]};
    const Zones parsed = parse_zones(input["geojson"].dump(), "the case");
    Json found;
    for (const Zone& zone : parsed.zones) {
        const auto polygons = stretched(zone.polygons, parsed.stretch(image, image));
        const Region region(rasterise(polygons, image), image, 1);
        for (int y = 0; y < image.height; ++y) {
            std::string row;
            for (int x = 0; x < image.width; ++x) row += region.holds(x, y) ? '#' : '.';
            found[zone.name].push_back(row);
        }
    }
    return found;
}

Json ground(const Json& input) {
    try {
        const Zones zones = parse_zones(input["geojson"].dump(), "the case");
        Projection camera = zones.projection_on({input["width"], input["height"]});
        const double depth = camera[2][3];
        for (Vector<4>& row : camera) row = times(row, 1 / depth);
        return {{"camera", camera}};
    } catch (const Error&) {
        return {{"camera", nullptr}};
    }
}

Json boxes(const Json& input) {
    Manifest manifest;
    manifest.boxes = Boxes{{999, 999}, input["candidates"], 0.25F, 0.45, input["same_class_iou"]};
    manifest.outputs = {{"boxes", input["rows"]}, {"scores", 3}};
    manifest.classes.resize(3);
    const std::vector<float> boxes = input["boxes"], scores = input["scores"];
    Slicer slicer(manifest, {999, 999}, 0.25F, kMiB);
    slicer.add(slicer.tiles()[0], maps_of(manifest, {}, {boxes.data(), scores.data()}));
    Json objects = Json::array();
    slicer.finish([&](const edgecount_object& object) { objects.push_back(row_of(object)); });
    return {{"objects", objects}};
}

Json bay_reader(const Json& input) {
    BayReader reader(read_file(VECTORS + input["file"].get<std::string>(), kMiB).value_or(""));
    const Picture picture =
        read_png(VECTORS + input["image"].get<std::string>(), 8 * kMiB, EDGECOUNT_INTERNAL_ERROR);
    const auto [width, height] = picture.size;
    Json odds = Json::array();
    for (const Json& outline : input["bays"]) {
        Ring corners;
        for (const Json& corner : outline) corners.push_back({corner[0], corner[1]});
        std::optional<Patch> patch = Patch::of(corners);
        if (patch)
            patch->sample({{0, width, 0, width}, {0, height, 0, height}},
                          checked_frame(picture.frame()).planes[0]);
        odds.push_back(patch ? reader.log_odds(*patch) : NAN);
    }
    return {{"log_odds", odds}};
}

Json bays(const Json& input) {
    const Zones parsed = parse_zones(input["geojson"].dump(), "the case");
    Bays all(parsed.zones, {1, 1}, nullptr);
    all.start();
    for (const Json& row : input["objects"]) {
        const edgecount_object object = object_of(row);
        all.add_vehicle({object.x, object.y}, {object.width, object.height},
                        object.score <= input["threshold"].get<double>(), 0, true);
    }
    for (size_t zone = 0; zone < parsed.zones.size(); ++zone)
        all.set_count(zone, input["counts"][zone]);
    all.assign();
    Json found;
    for (size_t zone = 0; zone < parsed.zones.size(); ++zone) {
        const BayState state = all.state(zone);
        found[parsed.zones[zone].name] =
            state == BayState::kHidden ? Json() : Json(state == BayState::kTaken);
    }
    return found;
}

Json tracking(const Json& input) {
    LineCounter::Lines lines;
    for (const Json& line : input["lines"]) {
        lines.emplace_back();
        for (const Json& corner : line) lines.back().push_back({corner[0], corner[1]});
    }
    Tracker tracker(input["threshold"], input["is_long"].size(), 100);
    Vehicles vehicles(100);
    Paths paths;
    paths.allocate(100);
    const Size view{input["width"], input["height"]};
    const Zones ground = parse_zones(Json{{"ground", input["ground"]}}.dump(), "the case");
    const Projection camera = ground.projection_on(view);
    LineCounter counter(lines, input["is_long"].get<std::vector<bool>>(), 100);
    Json crossings = Json::array();
    Json last_tracks;
    std::vector<edgecount_crossing> settled;
    uint64_t number = 0;
    const auto report = [&] {
        for (const edgecount_crossing& each : settled) {
            crossings.push_back({number, each.line, each.direction, each.track, each.class_id,
                                 each.frame, vehicles.name(each, crossings.size() + 1),
                                 paths.speed(each.track, each.time, camera)});
        }
        settled.clear();
    };
    for (const Json& frame : input["frames"]) {
        std::vector<edgecount_object> objects;
        for (const Json& row : frame["objects"]) objects.push_back(object_of(row));
        const std::vector<Track>& tracks = tracker.update(objects, box_of(view), frame["time"]);
        paths.add(tracks, frame["time"], box_of(view));
        vehicles.update(tracks, frame["time"], tracker);
        counter.update(tracks, number, frame["time"], settled);
        report();
        ++number;
        last_tracks = Json::array();
        for (const Track& track : tracks) last_tracks.push_back({track.id, track.xy.x, track.xy.y});
    }
    counter.finish(settled);
    report();
    return {{"crossings", crossings}, {"last_tracks", last_tracks}};
}

Json scene(const Json& input, const char* backend) {
    const std::string geojson = input.value("zones", Json()).dump();
    edgecount_options options{};
    options.backend = backend;
    options.precision = "fp32";
    options.scale = input["scale"].is_null() ? 0 : input["scale"].get<double>();
    options.tile = input.value("tile", 0);
    options.min_score = input.value("min_score", 0.0);
    options.zones_json = input.contains("zones") ? geojson.c_str() : nullptr;
    Opened opened(VECTORS + input["bundle"].get<std::string>(), options);
    REQUIRE(opened.message() == "");
    const Picture picture =
        read_png(VECTORS + input["image"].get<std::string>(), 8 * kMiB, EDGECOUNT_INTERNAL_ERROR);
    const edgecount_result* result = opened.count(picture.frame());
    REQUIRE(opened.message() == "");
    const size_t classes = opened.info().class_count;
    const auto listed = [&](const double* counts) { return std::vector(counts, counts + classes); };
    const edgecount_spaces spaces = result->spaces;
    Json found{{"count", result->count},
               {"classes", listed(result->class_counts)},
               {"tiles", result->tiles},
               {"scale", result->scale},
               {"spaces", {spaces.capacity, spaces.taken, spaces.free, spaces.unknown}}};
    for (size_t index = 0; index < result->object_count; ++index) {
        found["objects"].push_back(row_of(result->objects[index]));
    }
    for (size_t index = 0; index < result->zone_count; ++index) {
        const edgecount_zone& zone = result->zones[index];
        found["zones"][zone.name] = {{"count", zone.count},
                                     {"classes", listed(zone.class_counts)},
                                     {"taken", zone.taken},
                                     {"unknown", zone.unknown}};
    }
    return found;
}

Json health(const Json& input) {
    const std::string digits = input["hex"];
    std::vector<uint8_t> bytes;
    for (size_t at = 0; at < digits.size(); at += 2) {
        bytes.push_back(static_cast<uint8_t>(std::stoi(digits.substr(at, 2), nullptr, 16)));
    }
    const Frame frame = frame_of(input, bytes);
    GreySampler sampler(frame.size);
    const char* reason = CameraHealth(frame.size).gap_reason(frame, sampler.sample(frame), 0, 0);
    return {{"gap", reason == nullptr ? Json() : Json(reason)}};
}

// Adds a result's crossings and intervals to those found so far.
void add_flow(const edgecount_result& result, size_t classes, Json& found) {
    for (size_t index = 0; index < result.crossing_count; ++index) {
        const edgecount_crossing& each = result.crossings[index];
        found["crossings"].push_back({each.line, each.direction, each.class_id, each.frame,
                                      result.details[index].vehicle, result.details[index].speed});
    }
    for (size_t index = 0; index < result.interval_count; ++index) {
        const edgecount_interval& each = result.intervals[index];
        const std::vector counts(each.crossings, each.crossings + 2 * result.line_count * classes);
        Json speeds = Json::array();
        for (size_t way = 0; way < 2 * result.line_count; ++way) {
            speeds.push_back(
                {each.speeds[way].mean, each.speeds[way].p85, each.speeds[way].measured});
        }
        found["intervals"].push_back({each.start, each.end, each.coverage, counts, speeds});
    }
}

Json streams(const Json& input) {
    const std::string geojson = input["zones"].dump();
    edgecount_options options{};
    options.zones_json = input["zones"].is_null() ? nullptr : geojson.c_str();
    Opened opened(VECTORS + input["bundle"].get<std::string>(), options);
    REQUIRE(opened.set({input["interval"], input["hold"], -1, 0, input.value("every_frame", true),
                        input.value("gsd", 0.0)}) == EDGECOUNT_OK);
    Json found{{"crossings", Json::array()}, {"intervals", Json::array()}};
    double number = -1;
    for (const Json& frame : input["frames"]) {
        std::vector<std::array<int, 6>> all =
            input["backgrounds"].at(frame["background"].get<size_t>());
        for (const Json& rectangle : frame["rectangles"]) all.push_back(rectangle);
        const Picture picture = drawn({input["width"], input["height"]}, all);
        const double time = ++number / input["rate"].get<double>();
        const edgecount_result* result = opened.count(picture, time, edgecount_watch);
        REQUIRE(opened.message() == "");
        if (result->skipped != 0 && &frame != &input["frames"].back()) continue;
        if (result->skipped != 0) result = opened.count(picture, time, edgecount_watch);
        const char* fault = result->gap == nullptr ? result->fault : result->gap;
        Json row{number,
                 result->reused,
                 result->gap == nullptr ? result->scale : NAN,
                 fault == nullptr ? "" : fault,
                 result->count,
                 result->spaces.taken,
                 result->spaces.unknown};
        for (size_t zone = 0; zone < result->zone_count; ++zone) row.push_back(result->since[zone]);
        found["frames"].push_back(row);
        add_flow(*result, opened.info().class_count, found);
    }
    add_flow(*opened.finish(), opened.info().class_count, found);
    return found;
}

}  // namespace

TEST_CASE("vectors: manifests") { check_vectors("manifests", manifests); }
TEST_CASE("vectors: tiling") { check_vectors("tiling", tiling); }
TEST_CASE("vectors: pixels") { check_vectors("pixels", pixels); }
TEST_CASE("vectors: peaks") { check_vectors("peaks", peaks); }
TEST_CASE("vectors: zones") { check_vectors("zones", zones); }
TEST_CASE("vectors: bays") { check_vectors("bays", bays); }
TEST_CASE("vectors: ground") { check_vectors("ground", ground); }
TEST_CASE("vectors: boxes") { check_vectors("boxes", boxes); }
TEST_CASE("vectors: bay reader") { check_vectors("bay_reader", bay_reader); }
TEST_CASE("vectors: tracking") { check_vectors("tracking", tracking); }
TEST_CASE("vectors: health") { check_vectors("health", health); }
TEST_CASE("vectors: streams") { check_vectors("streams", streams); }

TEST_CASE("vectors: scenes, on each back end that needs no GPU") {
    int backends = 0;
    for (const Backend& backend : built_backends()) {
        if (backend.on_gpu) continue;
        INFO(std::string(backend.name));
        check_vectors("scenes", [&](const Json& input) { return scene(input, backend.name); });
        ++backends;
    }
    CHECK(backends > 0);
}

}  // namespace edgecount
