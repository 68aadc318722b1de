// The C interface, as firmware uses it and misuses it.
#include <array>
#include <cmath>
#include <thread>

#include "counting/counter.hpp"
#include "support.hpp"
#include "system/error.hpp"

namespace edgecount {

TEST_CASE("a frame is read at its stride, and a wrong one is refused") {
    const Picture scene = squares_scene();
    const edgecount_frame good = corner_of(scene);
    Opened opened(kSquares);
    const auto refuses = [&](const char* words, auto change) {
        edgecount_frame frame = good;
        change(frame);
        CHECK(opened.count(frame) == nullptr);
        check_error(opened, EDGECOUNT_INVALID_ARGUMENT, words);
    };
    refuses("bytes, not pixels", [](auto& frame) { frame.planes[0].stride = 160; });
    refuses("too few", [](auto& frame) { frame.planes[0].stride = SIZE_MAX / 2; });
    refuses("too few", [](auto& frame) { frame.planes[0].size = 79 * frame.planes[0].stride; });
    refuses("no pixels", [](auto& frame) { frame.planes[0].data = nullptr; });
    refuses("format is 9", [](auto& frame) { frame.format = 9; });
    refuses("-1x80", [](auto& frame) { frame.width = -1; });
    refuses("even sides", [](auto& frame) {
        frame.format = EDGECOUNT_NV12;
        frame.height = 79;
    });
    refuses("plane 2", [](auto& frame) {
        frame.format = EDGECOUNT_I420;
        frame.planes[0].size = 100 * frame.planes[0].stride;
    });
    REQUIRE(opened.count(good) != nullptr);
    CHECK(opened.count(good)->object_count == 2);
}

TEST_CASE("padded and separate colour planes count as packed ones do") {
    constexpr size_t side = 64, stride = 80;
    std::vector<uint8_t> packed(side * side * 3 / 2, 128), luma(stride * side, 255);
    std::vector<uint8_t> blue(stride * side / 2, 0), red = blue;
    for (size_t y = 0; y < side; ++y) {
        for (size_t x = 0; x < side; ++x) {
            const bool lit = x / 16 == 1 && y / 16 == 2;
            packed[y * side + x] = luma[y * stride + x] = lit ? 120 : 16;
            blue[y / 2 * stride + x / 2] = packed[side * side + y / 2 * side / 2 + x / 2] =
                lit ? 220 : 128;
            red[y / 2 * stride + x / 2] = 128;
        }
    }
    const auto plane = [](const std::vector<uint8_t>& bytes, size_t step) {
        return edgecount_plane{bytes.data(), bytes.size(), step};
    };
    Opened opened(kSquares);
    for (const edgecount_frame& frame : std::array<edgecount_frame, 2>{{
             {EDGECOUNT_I420, side, side, {plane(packed, 0), {}, {}}, 0},
             {EDGECOUNT_I420,
              side,
              side,
              {plane(luma, stride), plane(blue, stride), plane(red, stride)},
              0},
         }}) {
        const edgecount_result* result = opened.count(frame);
        REQUIRE(result->object_count == 1);
        CHECK(std::hypot(result->objects[0].x - 24, result->objects[0].y - 40) < 0.01);
        CHECK(result->objects[0].class_id == 2);
    }
}

TEST_CASE("NULL is an error, and an error needs nowhere to go") {
    edgecount_counter* counter = nullptr;
    const edgecount_result* result = nullptr;
    const edgecount_frame frame{};
    CHECK(edgecount_open(nullptr, nullptr, &counter, nullptr) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(edgecount_open(kSquares, nullptr, nullptr, nullptr) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(edgecount_count(nullptr, &frame, &result, nullptr) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(edgecount_finish(nullptr, &result, nullptr) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(edgecount_self_test(nullptr, nullptr) == EDGECOUNT_INVALID_ARGUMENT);
    CHECK(edgecount_describe(nullptr) == nullptr);
    edgecount_close(nullptr);
}

TEST_CASE("a file of zones for a larger image is refused") {
    const Copy copy;
    copy.write("zones.json",
               R"({"type": "Polygon", "coordinates": [[[0, 0], [720, 0], [9, 99]]]})");
    const std::string path = copy.folder() + "/zones.json";
    edgecount_options options{};
    options.zones_file = path.c_str();
    Opened opened(kSquares, options);
    CHECK(opened.count(squares_scene().frame()) == nullptr);
    check_error(opened, EDGECOUNT_BAD_ZONES, "well outside");
}

TEST_CASE("wrong options and zones are refused, with their cause") {
    const auto refuses = [](edgecount_status status, const char* words, auto change) {
        edgecount_options options{};
        change(options);
        const Opened opened(kSquares, options);
        CHECK(opened.counter.get() == nullptr);
        check_error(opened, status, words);
    };
    refuses(EDGECOUNT_INVALID_ARGUMENT, "scale", [](auto& options) { options.scale = NAN; });
    refuses(EDGECOUNT_INVALID_ARGUMENT, "from 88", [](auto& options) { options.tile = 80; });
    refuses(EDGECOUNT_INVALID_ARGUMENT, "threads", [](auto& options) { options.threads = -1; });
    refuses(EDGECOUNT_BACKEND_FAILED, "choose from", [](auto& options) { options.backend = "x"; });
    refuses(EDGECOUNT_BAD_BUNDLE, "no int8", [](auto& options) { options.precision = "int8"; });
    refuses(EDGECOUNT_BAD_ZONES, "cannot be read", [](auto& options) { options.zones_file = "/"; });
    const std::string deep(100000, '[');
    for (const auto& [geojson, words] : std::vector<std::pair<const char*, const char*>>{
             {"{", "not JSON"},
             {deep.c_str(), "too deeply"},
             {"[]", "no features"},
             {R"({"type": "Point", "coordinates": [1, 2]})", "is Point"},
             {R"({"type": "Polygon", "coordinates": [[[0, 0], [5, 5], [9, 9]]]})", "no area"},
             {R"({"type": "Polygon", "coordinates": [[[0, 0], [1e300, 0], [9]]]})", "corner"},
             {R"({"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1]]]})", "fractions"},
             {R"({"properties": {"classes": "red, van"},
                  "type": "LineString", "coordinates": [[0, 0], [9, 9]]})",
              "'van', which is no class"},
             {R"({"properties": {"classes": 3},
                  "type": "LineString", "coordinates": [[0, 0], [9, 9]]})",
              "the classes are 3"},
             {R"({"ground": [{"pixel": [1, 2]}]})", "ground point 1 lacks"},
             {R"({"id": "a\u0000b", "type": "LineString", "coordinates": [[0, 0], [9, 9]]})",
              "NUL"},
         }) {
        refuses(EDGECOUNT_BAD_ZONES, words,
                [json = geojson](auto& options) { options.zones_json = json; });
    }
}

TEST_CASE("a small budget gives more tiles and the same count, and one too small says so") {
    const Picture scene = squares_scene();
    edgecount_options options{};
    options.max_memory = kMiB;
    Opened starved(kSquares, options);
    CHECK(starved.count(scene.frame()) == nullptr);
    check_error(starved, EDGECOUNT_OUT_OF_MEMORY, "raise it by ");
    const std::string advice = starved.message().substr(starved.message().find(" by ") + 4);
    options.max_memory += std::stoul(advice) * kMiB;
    Opened tight(kSquares, options);
    const edgecount_result* result = tight.count(scene.frame());
    REQUIRE(result != nullptr);
    CHECK(result->tiles > 1);
    CHECK(result->count == doctest::Approx(24));
}

TEST_CASE("counters in different threads do not disturb each other") {
    const Picture scene = squares_scene();
    std::array<size_t, 2> objects{};
    const auto work = [&](size_t number) {
        Opened opened(kSquares);
        edgecount_frame frame = corner_of(scene);
        frame.width = 80 * static_cast<int>(number + 1);
        for (int turn = 0; turn < 5; ++turn) objects[number] += opened.count(frame)->object_count;
    };
    std::thread other(work, 1);
    work(0);
    other.join();
    CHECK(objects[0] == 5);
    CHECK(objects[1] == 10);
}

}  // namespace edgecount
