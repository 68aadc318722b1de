// Opening a bundle: what its manifest decides, and what a damaged one gives.
#include "counting/counter.hpp"
#include "support.hpp"

namespace edgecount {

TEST_CASE("a damaged bundle is an error") {
    const Picture scene = squares_scene();
    struct Damage {
        const char *old, *with, *words;
    };
    for (const Damage& damage : std::vector<Damage>{
             {R"("format_version": 3)", R"("format_version": 4)", "upgrade edgecount"},
             {R"("name": "red")", R"("name": "blue")", "one name"},
             {R"("name": "red")", R"("name": "r\u0000")", "NUL"},
             {R"("kind": "sum")", R"("kind": "masks")", "unknown read-out"},
             {R"("kind": "sum")", R"("kind": "boxes")", "width"},
             {R"("bay_reader": {})", R"("bay_reader": {"../a": ""})", "plain file name"},
             {R"("stride": 8)", R"("stride": 0)", "stride"},
             {R"("stride": 8)", R"("stride": "8")", "stride"},
             {R"("halo": 40)", R"("halo": 99999999999)", "halo"},
             {R"("halo": 40)", R"("halo": 41)", "disagree"},
             {R"("radius": 1)", R"("radius": -1)", "radius"},
             {R"("spacing": null)", R"("spacing": 0)", "spacing"},
             {R"("spacing": null)", R"("spacing": 65)", "spacing"},
             {R"("class_logits": 3)", R"("class_logits": 2)", "3 channels"},
             {R"("model.fp32.onnx")", R"("../model.fp32.onnx")", "plain file name"},
             {R"("model.fp32.onnx")", R"("absent.onnx")", "missing"},
             {R"("variants")", "", "damaged"},
         }) {
        const Copy copy;
        copy.replace_in_manifest(damage.old, damage.with);
        check_error(Opened(copy.folder()), EDGECOUNT_BAD_BUNDLE, damage.words);
    }
    const Copy sizeless;
    sizeless.replace_in_manifest(R"("spacing": null)", R"("spacing": 0.35)");
    sizeless.replace_in_manifest(R"("log_size")", R"("other")");
    check_error(Opened(sizeless.folder()), EDGECOUNT_BAD_BUNDLE, "a spacing needs");
    check_error(Opened(VECTORS), EDGECOUNT_BAD_BUNDLE, "not a bundle");
    for (const Backend& backend : built_backends()) {
        if (backend.on_gpu) continue;
        edgecount_options options{};
        options.backend = backend.name;
        const Copy cut;
        const std::string model = cut.read("model.fp32.onnx");
        cut.write("model.fp32.onnx", model.substr(0, 999));
        check_error(Opened(cut.folder(), options), EDGECOUNT_BAD_BUNDLE, "SHA-256 differs");
        cut.replace_in_manifest(sha256(model), sha256(model.substr(0, 999)));
        check_error(Opened(cut.folder(), options), EDGECOUNT_BACKEND_FAILED, "cannot load");

        // The network's maps would overrun buffers of the size that this stride implies.
        const Copy coarse;
        coarse.replace_in_manifest(R"("stride": 8)", R"("stride": 40)");
        coarse.replace_in_manifest(R"("alignment": 8)", R"("alignment": 40)");
        Opened opened(coarse.folder(), options);
        CHECK(opened.count(corner_of(scene)) == nullptr);
        check_error(opened, EDGECOUNT_BACKEND_FAILED, "export it again");
    }
}

TEST_CASE("the self-test passes in each format, and fails when the answers differ") {
    for (const char* bundle :
         {kSquares, VECTORS "../fixtures/v1/peaks-bundle", VECTORS "../fixtures/v2/bundle"}) {
        Opened opened(bundle);
        opened.status = edgecount_self_test(opened.counter.get(), &opened.error);
        check_error(opened, EDGECOUNT_OK, "");
    }
    for (const auto& [change, words] : std::vector<std::pair<const char*, const char*>>{
             {R"("objects": [[1, 1, 9, 9, 0, 1], [2, 2, 9, 9, 0, 1], [3, 3, 9, 9, 0, 1],)",
              "place"},
             {R"("count": 3, "objects": [)", "against 3"},
         }) {
        const Copy copy;
        copy.replace_in_manifest(R"("objects": [)", change);
        Opened opened(copy.folder());
        opened.status = edgecount_self_test(opened.counter.get(), &opened.error);
        check_error(opened, EDGECOUNT_SELF_TEST_FAILED, words);
    }
}

TEST_CASE("a variant that the gate has not passed loads only when its precision is named") {
    for (const char* verdict : {"null", "false", "true"}) {
        const Copy copy;
        copy.replace_in_manifest(R"("precision": "fp32")", R"("precision": "int8")");
        copy.replace_in_manifest(R"("passed": true)", text(R"("passed": )", verdict));
        const bool passed = verdict == std::string("true");
        check_error(Opened(copy.folder()), passed ? EDGECOUNT_OK : EDGECOUNT_BAD_BUNDLE,
                    passed ? "" : "no passing variant");
        edgecount_options options{};
        options.precision = "int8";
        const Opened named(copy.folder(), options);
        REQUIRE(named.status == EDGECOUNT_OK);
        CHECK((named.info().warning_count > 0 &&
               named.info().warnings[named.info().warning_count - 1] ==
                   doctest::Contains("drift")) == !passed);
    }
}

TEST_CASE("the scale is the caller's, or the one given at export, or the one found there") {
    const Copy copy;
    copy.replace_in_manifest(R"("found_scale": null)", R"("found_scale": 0.5)");
    CHECK(Opened(copy.folder()).info().scale == 0.5);
    edgecount_options options{};
    options.scale = 1;
    CHECK(Opened(copy.folder(), options).info().scale == 1);
    copy.replace_in_manifest(R"("fixed_scale": false)", R"("fixed_scale": true)");
    CHECK(Opened(copy.folder()).info().scale == 1);
}

TEST_CASE("an inexact network keeps its tile under any budget, or refuses") {
    const Picture scene = squares_scene();
    const Copy copy;
    copy.replace_in_manifest(R"("exact": true)", R"("exact": false)");
    edgecount_options options{};
    options.max_memory = kMiB;
    Opened starved(copy.folder(), options);
    CHECK(starved.count(scene.frame()) == nullptr);
    check_error(starved, EDGECOUNT_OUT_OF_MEMORY, "for tiles of ");
    copy.replace_in_manifest(R"("tile": null)", R"("tile": 320)");
    CHECK(Opened(copy.folder()).count(scene.frame())->tiles == 2);
}

TEST_CASE("opening keeps telemetry from starting, and the cache of kernels small") {
    const Opened opened(kSquares);
    CHECK(or_empty(std::getenv("ORT_DISABLE_TELEMETRY")) == "1");
    CHECK(or_empty(std::getenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY")) == "32");
}

TEST_CASE("cores that are switched off are noticed") {
    const Copy cpu;
    CHECK(!has_cores_off(cpu.folder()));
    cpu.write("present", "0-11\n");
    cpu.write("online", "0-7\n");
    CHECK(has_cores_off(cpu.folder()));
    cpu.write("online", "0-11\n");
    CHECK(!has_cores_off(cpu.folder()));
}

TEST_CASE("a full cache loses its oldest files, and none of anyone else's") {
    const Copy cache;
    auto time = std::filesystem::file_time_type::clock::now();
    for (const char* name : {"native-c", "native-a", "native-b", "other"}) {
        cache.write(name, "1234");
        time -= std::chrono::hours(1);
        std::filesystem::last_write_time(text(cache.folder(), "/", name), time);
    }
    const auto kept = [&] {
        return text(cache.read("native-c").size(), cache.read("native-a").size(),
                    cache.read("native-b").size(), cache.read("other").size());
    };
    trim_cache(cache.folder(), "native-", 8);
    CHECK(kept() == "4404");
    trim_cache(cache.folder(), "native-", 1);
    CHECK(kept() == "4004");
}

}  // namespace edgecount
