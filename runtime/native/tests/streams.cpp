// Frames in turn: their times, a camera that cannot see, and crowds.
#include <cmath>

#include "analytics/flow.hpp"
#include "support.hpp"

namespace edgecount {
namespace {

constexpr Size kView{96, 160};
constexpr const char* kLine = R"({"type": "LineString", "coordinates": [[0, 80], [96, 80]]})";
constexpr const char* kBay = R"({"properties": {"capacity": 1}, "geometry":
    {"type": "Polygon", "coordinates": [[[20, 20], [60, 20], [60, 60], [20, 60]]]}})";

Opened with_zones(const char* geojson) {
    edgecount_options options{};
    options.zones_json = geojson;
    return Opened(kSquares, options);
}

Picture car_at(int top) { return drawn(kView, {{30, top, 20, 20, 0, 255}}); }

// One car over the line in 20 frames. Returns the crossings, or -1 for an error.
int64_t drive(Opened& opened, double (*time_of)(int frame)) {
    for (int frame = 0; frame < 20; ++frame) {
        if (opened.count(car_at(30 + 4 * frame), time_of(frame)) == nullptr) return -1;
    }
    return static_cast<int64_t>(opened.finish()->lines[0].forward);
}

}  // namespace

TEST_CASE("times by which nothing can be tracked are refused") {
    Opened opened = with_zones(kLine);
    const auto refuses = [&](const char* words, double (*time_of)(int)) {
        CHECK(drive(opened, time_of) == -1);
        check_error(opened, EDGECOUNT_INVALID_ARGUMENT, words);
        opened.finish();
    };
    refuses("does not advance", [](int) { return 0.0; });
    refuses("does not advance", [](int frame) { return std::floor(frame / 10.0); });
    refuses("does not advance", [](int frame) { return std::floor(frame / 1.5); });
    refuses("does not advance", [](int frame) { return frame / -10.0; });
    refuses("does not advance", [](int frame) { return frame / 36000.0; });
    refuses("as a double",
            [](int frame) -> double { return static_cast<float>(1.8e9 + frame / 10.0); });
    refuses("100 s apart", [](int frame) { return frame * 100.0; });
    refuses("2.5 s apart", [](int frame) { return frame * 2.5; });
    refuses("in seconds", [](int frame) { return 1.8e12 + frame * 100; });
    refuses("in seconds", [](int) -> double { return NAN; });
    CHECK(drive(opened, [](int frame) { return 1.8e9 + frame / 10.0; }) == 1);
    CHECK(drive(opened, [](int frame) { return (frame == 3 ? 2 : frame) / 10.0; }) == 2);
}

TEST_CASE("pauses of a clock that has proven itself are time that was not seen") {
    constexpr double year = 365 * 86400.0;
    Opened opened = with_zones(kLine);
    REQUIRE(opened.set({0, 0, -1, 0, 0, 0}) == EDGECOUNT_OK);
    for (int frame = 0; frame <= 20; ++frame) REQUIRE(opened.count(car_at(30), frame / 10.0));
    CHECK(opened.set({}) == EDGECOUNT_INVALID_ARGUMENT);
    for (const double time : {5, 8, 11, 14}) {
        REQUIRE(opened.count(car_at(30), time));
        CHECK(opened.count(car_at(30), time + 0.25)->fault == nullptr);
    }
    const edgecount_result* result = opened.count(car_at(30), year);
    CHECK(result->fault == std::string("too few frames"));
    REQUIRE(result->interval_count == 2);
    CHECK(result->intervals[0].coverage == doctest::Approx(3.0 / 60));
    CHECK(result->intervals[1].end == year);
    CHECK(result->intervals[1].coverage == 0);
    result = opened.count(car_at(30), 1);  // the clock is set back
    REQUIRE(result->interval_count == 1);
    CHECK(result->intervals[0].start == year);
}

TEST_CASE("a covered camera shows no empty car park, though the frames have no time") {
    Opened opened = with_zones(kBay);
    CHECK(opened.count(car_at(30), 0)->spaces.taken == 1);
    const edgecount_result* result = opened.count(drawn(kView, {}), 0);
    CHECK(result->gap == std::string("the picture is black"));
    CHECK(std::isnan(result->count + result->class_counts[2] + result->zones[0].count));
    CHECK(result->spaces.free == 0);
    CHECK(result->spaces.unknown == 1);
    CHECK(opened.count(car_at(30), 0)->spaces.taken == 1);
    CHECK(opened.count(car_at(120), 0)->spaces.free == 1);
    opened.finish();
    CHECK(opened.set({0.01, 0, 0, 0, 0, 0}) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(opened.set({0, NAN, 0, 0, 0, 0}) == EDGECOUNT_INVALID_ARGUMENT);
    REQUIRE(opened.set({0, 0, 0, 1, 0, 0}) == EDGECOUNT_OK);
    CHECK(opened.count(drawn(kView, {}), 0)->count == 0);
}

TEST_CASE("a picture that stays exactly the same is frozen") {
    Opened opened = with_zones(kBay);
    CHECK(opened.count(car_at(30), 100)->gap == nullptr);
    CHECK(opened.count(car_at(30), 129)->gap == nullptr);
    CHECK(opened.count(car_at(30), 130)->gap == std::string("the picture is frozen"));
    CHECK(opened.count(car_at(31), 131)->gap == nullptr);
}

TEST_CASE("only edgecount_watch leaves frames out, and it marks them") {
    const Picture picture = car_at(30);
    Opened opened = with_zones(kBay);
    for (const double time : {0.0, 0.1, 0.2}) CHECK(opened.count(picture, time)->tiles == 1);
    CHECK(opened.count(picture, 1, edgecount_watch)->tiles == 1);
    const edgecount_result* result = opened.count(picture, 1.1, edgecount_watch);
    CHECK(result->skipped == 1);
    CHECK(std::isnan(result->count + result->class_counts[0]));
    CHECK(result->spaces.taken == 1);
    result = opened.count(picture, 1.1, edgecount_watch);
    CHECK(result->skipped == 0);
    CHECK(result->reused == 1);
    CHECK(result->object_count == 1);
    CHECK(opened.count(car_at(120), 1.2)->object_count == 0);
    CHECK(opened.count(picture, 2, edgecount_watch)->object_count == 1);
    // Frames that have no time of their own are all counted.
    CHECK(opened.count(picture, 2, edgecount_watch)->tiles == 1);
}

TEST_CASE("a gsd that cannot give the scale is refused") {
    Opened opened(kSquares);
    opened.set({0, 0, 0, 0, 0, 0.1});
    check_error(opened, EDGECOUNT_INVALID_ARGUMENT, "which gsd");
    opened.set({0, 0, 0, 0, 0, NAN});
    check_error(opened, EDGECOUNT_INVALID_ARGUMENT, "metres per pixel");
}

TEST_CASE("zones without an image_size serve only frames of the first one's size") {
    const Picture larger = drawn({192, 320}, {{70, 70, 20, 20, 0, 255}});
    Opened opened = with_zones(kBay);
    REQUIRE(opened.count(car_at(30), 0));
    CHECK(opened.count(larger, 0) == nullptr);
    check_error(opened, EDGECOUNT_BAD_ZONES, "drawn on 96x160; give it an image_size");
    const std::string sized = text(R"({"image_size": [96, 160], "features": [)", kBay, "]}");
    Opened following = with_zones(sized.c_str());
    CHECK(following.count(car_at(30), 0)->spaces.taken == 1);
    CHECK(following.count(larger, 0)->spaces.taken == 1);
}

TEST_CASE("a crowd elsewhere changes no crossing, and one beyond the budget is refused") {
    const Manifest manifest = open_bundle(kSquares).manifest;
    const Zones zones = parse_zones(kLine, "the line");
    std::vector<edgecount_object> objects{{40, 0, 20, 20, 0.6, 0}};
    for (int row = 0; row < 30; ++row) {
        for (int column = 0; column < 50; ++column) {
            objects.push_back({200.0 + 12 * column, 12.0 * row, 10, 10, 1, 0});
        }
    }
    const auto crossings = [&](size_t max_memory) {
        Flow flow(manifest, zones, max_memory);
        flow.set_options(60, 0);
        edgecount_result result{};
        for (int frame = 0; frame < 8; ++frame) {
            objects[0].y = 50 + 8 * frame;
            flow.look(objects, {0, 0, 900, 400}, 1);
            flow.update({900, 400}, frame / 10.0, false, result);
        }
        flow.finish(result);
        return result.lines[0].forward;
    };
    CHECK(crossings(512 * kMiB) == 1);
    CHECK_THROWS_WITH(crossings(kMiB), doctest::Contains("more objects than can be tracked"));
}

}  // namespace edgecount
