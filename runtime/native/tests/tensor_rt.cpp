// The TensorRT back end's own logic, on test doubles of TensorRT and CUDA. No GPU takes part.
#include <NvInfer.h>
#include <sys/stat.h>

#include <random>
#include <set>

#include "backends/tensor_rt/graph.hpp"
#include "counting/counter.hpp"
#include "support.hpp"
#include "system/process.hpp"
#ifdef ONNXRUNTIME_FILE
#include "doubles/graphs.hpp"
#endif

namespace edgecount {
namespace {

Size size_of(const nvinfer1::Dims& image) {
    return {static_cast<int>(image.d[2]), static_cast<int>(image.d[1])};
}

// The doubles' network is the same file, run by a CPU's engine.
std::unique_ptr<Engine> start_on_doubles(const EngineSpec& spec) {
    const std::shared_ptr<Engine> cpu = built_backends().back().start(spec);
    const Manifest manifest = spec.manifest;
    const std::vector<Output> outputs = manifest.outputs;
    doubles::tensor_rt().shape_of = [=](const std::string& name, nvinfer1::Dims image) {
        const auto named = [&](const Output& output) { return output.name == name; };
        const Output& output = *std::find_if(outputs.begin(), outputs.end(), named);
        return tensor_rt::dimensions_of(manifest.shape_of(output, size_of(image)));
    };
    doubles::tensor_rt().compute = [=](nvinfer1::Dims image, const nvinfer1::Addresses& at) {
        const Size tile = size_of(image);
        const Engine::Buffers buffers = cpu->prepare(tile);
        std::memcpy(buffers.image, at.at("image"), 3 * tile.pixels());
        cpu->run();
        for (size_t index = 0; index < outputs.size(); ++index) {
            void* output = at.at(outputs[index].name);
            std::memcpy(output, buffers.outputs[index], doubles::gpu().blocks.at(output));
        }
    };
    return start_tensor_rt(spec);
}

// The squares' bundle, with a variant for TensorRT beside one for the CPU, and a fresh GPU.
struct OnGpu {
    explicit OnGpu(const char* bundle = kSquares) : copy(bundle) {
        const bool keeps_openvino = backends[1].name == std::string("openvino");
        copy.replace_in_manifest(keeps_openvino ? "onnxruntime" : "openvino", "tensorrt");
    }
    OnGpu(const OnGpu&) = delete;
    OnGpu& operator=(const OnGpu&) = delete;
    ~OnGpu() {
        doubles::tensor_rt() = {};
        doubles::gpu() = {};
    }

    [[nodiscard]] std::unique_ptr<Counter> open() const {
        return std::make_unique<Counter>(copy.folder(), options, backends);
    }

    // Opens it with a cache. Each plan that is written is a new file.
    [[nodiscard]] bool builds() {
        options.backend = "tensorrt";
        options.cache_dir = copy.folder().c_str();
        const std::set<ino_t> before = plans();
        (void)open();
        return plans() != before;
    }

    [[nodiscard]] std::set<ino_t> plans() const {
        std::set<ino_t> files;
        for (const auto& entry : std::filesystem::directory_iterator(copy.folder())) {
            struct stat facts {};
            REQUIRE(stat(entry.path().c_str(), &facts) == 0);
            if (entry.path().extension() == ".plan") files.insert(facts.st_ino);
        }
        return files;
    }

    Copy copy;
    edgecount_options options{};
    std::vector<Backend> backends{{"tensorrt", start_on_doubles, 2048 * kMiB, true},
                                  built_backends().back()};
};

}  // namespace

TEST_SUITE_BEGIN("starts programs");

TEST_CASE_FIXTURE(OnGpu, "TensorRT's back end passes the self-test and frees what it took") {
    options.backend = "tensorrt";
    open()->self_test();
    CHECK(open()->stream().count(squares_scene().frame()).object_count == 24);
    CHECK(doubles::gpu().blocks.empty());
}

TEST_CASE_FIXTURE(OnGpu, "a TensorRT engine is built once, and again if it is damaged or refused") {
    CHECK(builds());
    CHECK(!builds());
    for (const auto& entry : std::filesystem::directory_iterator(copy.folder())) {
        if (entry.path().extension() == ".plan") std::filesystem::resize_file(entry.path(), 100);
    }
    CHECK(builds());
    doubles::tensor_rt().refusals = 1;
    CHECK(builds());
    CHECK(plans().size() == 1);
    doubles::tensor_rt().refusals = 2;
    CHECK_THROWS_WITH((void)open(), doctest::Contains("cannot load its engine"));
}

TEST_CASE_FIXTURE(OnGpu, "an engine serves another budget, but not another module of one name") {
    CHECK(builds());
    options.max_memory = 1800 * kMiB;
    doubles::gpu().properties.totalGlobalMem -= 20 * kMiB;
    CHECK(!builds());
    doubles::gpu().properties.multiProcessorCount = 16;
    CHECK(builds());
    doubles::gpu().properties.totalGlobalMem *= 2;
    CHECK(builds());
}

TEST_CASE_FIXTURE(OnGpu, "TensorRT's workspace follows the budget, and its first error is given") {
    options.backend = "tensorrt";
    options.max_memory = 2 * doubles::tensor_rt().working_memory - kMiB;
    CHECK_THROWS_WITH((void)open(), doctest::Contains("cannot build the model (OutOfMemory)"));
    options.max_memory += kMiB;
    CHECK(open()->info().backend == std::string("tensorrt"));
}

TEST_CASE_FIXTURE(OnGpu, "a GPU that cannot start is reported, and never replaced if named") {
    doubles::gpu().starts = false;
    const auto counter = open();
    CHECK(counter->info().backend == std::string(backends[1].name));
    REQUIRE(counter->info().warning_count == 1);
    CHECK(counter->info().warnings[0] == doctest::Contains("CUDA cannot start the GPU"));
    options.backend = "tensorrt";
    CHECK_THROWS_WITH((void)open(), doctest::Contains("CUDA cannot start the GPU"));
}

TEST_CASE_FIXTURE(OnGpu, "a bundle that has nothing for the GPU says so") {
    const Copy for_cpus;
    const Counter counter(for_cpus.folder(), options, backends);
    REQUIRE(counter.info().warning_count == 1);
    CHECK(counter.info().warnings[0] == doctest::Contains("has no passing TensorRT variant"));
    CHECK(open()->info().warning_count == 0);
}

#ifdef ONNXRUNTIME_FILE

namespace {

// A scene as NV12 with a pitch, in ordinary memory and on the GPU. The colours are only roughly
// its.
struct Nv12 {
    explicit Nv12(const Picture& scene)
        : size{scene.size.width / 2 * 2, scene.size.height / 2 * 2},
          pitch(static_cast<size_t>(size.width) + 26),
          bytes(pitch * rows()) {
        for (size_t at = 0; at < size.pixels(); ++at) {
            const size_t x = at % (pitch - 26), y = at / (pitch - 26);
            const uint8_t* rgb = &scene.rgb[3 * (y * static_cast<size_t>(scene.size.width) + x)];
            const int red = rgb[0], blue = rgb[2], luma = (2 * red + 5 * rgb[1] + blue) / 8;
            uint8_t* pair = &bytes[(rows() * 2 / 3 + y / 2) * pitch + x / 2 * 2];
            bytes[y * pitch + x] = static_cast<uint8_t>(16 + luma * 7 / 8);
            pair[0] = static_cast<uint8_t>(128 + (blue - luma) / 2);
            pair[1] = static_cast<uint8_t>(128 + (red - luma) * 5 / 8);
        }
        std::memcpy(on_gpu.get(), bytes.data(), bytes.size());
    }

    [[nodiscard]] size_t rows() const { return static_cast<size_t>(size.height) * 3 / 2; }
    [[nodiscard]] edgecount_frame frame(int format, double time = 0) const {
        const auto* data =
            format == EDGECOUNT_NV12 ? bytes.data() : static_cast<uint8_t*>(on_gpu.get());
        return {format, size.width, size.height, {{data, bytes.size(), pitch}, {}, {}}, time};
    }

    Size size;
    size_t pitch;
    std::vector<uint8_t> bytes;
    tensor_rt::Memory on_gpu = tensor_rt::gpu_memory(bytes.size());
};

std::vector<std::array<double, 6>> objects_of(const edgecount_result& result) {
    std::vector<std::array<double, 6>> rows;
    for (size_t index = 0; index < result.object_count; ++index) {
        const auto& [x, y, width, height, score, class_id] = result.objects[index];
        rows.push_back({x, y, width, height, score, 1.0 * class_id});
    }
    return rows;
}

// The same counter twice: with the graphs, which ONNX Runtime runs, and on the CPU alone.
struct BothWays : OnGpu {
    explicit BothWays(const char* bundle = VECTORS "squares-by-peaks") : OnGpu(bundle) {
        doubles::tensor_rt().run_graph = doubles::run_in_onnx_runtime;
    }

    void start() {
        options.backend = backends[1].name;
        cpu = open();
        options.backend = "tensorrt";
        gpu = open();
    }

    // Returns the GPU's result, whose objects must be the very same.
    const edgecount_result& compare(const Nv12& scene, int format = EDGECOUNT_NV12_CUDA) {
        const auto expected = objects_of(cpu->stream().count(scene.frame(EDGECOUNT_NV12)));
        doubles::gpu().downloaded = 0;
        const edgecount_result& result = gpu->stream().count(scene.frame(format));
        CHECK(!expected.empty());
        CHECK(objects_of(result) == expected);
        return result;
    }

    std::unique_ptr<Counter> cpu, gpu;
};

}  // namespace

TEST_CASE("NV12 frames on either side give the CPU's objects, with any bundle, scale and tile") {
    struct Case {
        const char *bundle, *scene;
        double scale;
        int tile;
    };
    for (const Case& each : {Case{VECTORS "squares-by-peaks", "squares/scene.png", 0.83, 200},
                             Case{VECTORS "squares-by-peaks", "squares/scene.png", 0.37, 0},
                             Case{VECTORS "squares-spaced", "squares-spaced/scene.png", 1, 0},
                             Case{VECTORS "squares-near", "squares-near/scene.png", 1, 0},
                             Case{VECTORS "squares-by-boxes", "squares-by-boxes/small.png", 1, 0},
                             Case{VECTORS "squares-by-boxes", "squares-by-boxes/wide.png", 1, 0},
                             Case{kSquares, "squares/scene.png", 1, 0}}) {
        INFO(text(each.bundle, " at ", each.scale));
        BothWays both(each.bundle);
        both.options.scale = each.scale;
        both.options.tile = each.tile;
        both.start();
        const Nv12 scene(read_png(text(VECTORS, each.scene), 8 * kMiB, EDGECOUNT_INTERNAL_ERROR));
        for (const int format : {EDGECOUNT_NV12_CUDA, EDGECOUNT_NV12, EDGECOUNT_NV12_CUDA}) {
            CHECK(both.compare(scene, format).gpu_fault == nullptr);
        }
    }
}

TEST_CASE_FIXTURE(BothWays, "only objects come back, and a sample to judge the camera by") {
    start();
    const Nv12 scene(drawn({720, 120}, {{30, 30, 20, 20, 0, 250}, {600, 60, 20, 20, 1, 250}}));
    compare(scene);
    compare(scene, EDGECOUNT_NV12);
    CHECK(doubles::gpu().downloaded < 200);
    compare(scene);
    CHECK(doubles::gpu().downloaded < 200 + scene.size.pixels() / 2);
    const Nv12 black(drawn(scene.size, {}));
    CHECK(gpu->stream().count(black.frame(EDGECOUNT_NV12_CUDA)).gap != nullptr);
    CHECK_THROWS_WITH(cpu->stream().count(scene.frame(EDGECOUNT_NV12_CUDA)),
                      doctest::Contains("only TensorRT takes"));
}

TEST_CASE_FIXTURE(BothWays, "a change in a frame on the GPU is seen, and a still one is reused") {
    start();
    double time = 0;
    for (const auto& [channel, reused] : {std::pair{0, 0}, {0, 0}, {0, 1}, {2, 0}, {2, 1}}) {
        const Nv12 scene(drawn({160, 120}, {{30, 90, 20, 20, channel, 250}}));
        const edgecount_result& result =
            gpu->stream().watch(scene.frame(EDGECOUNT_NV12_CUDA, ++time));
        REQUIRE(result.object_count == 1);
        CHECK(result.objects[0].class_id == channel);
        CHECK((time == 2 || result.reused == reused));
    }
}

TEST_CASE_FIXTURE(BothWays, "more peaks than the graph lists are all counted") {
    copy.replace_in_manifest(R"("threshold": 0.3)", R"("threshold": 0.003)");
    start();
    std::vector<std::array<int, 6>> cells;
    std::minstd_rand random(1);
    for (int cell = 0; cell < 130 * 100; ++cell) {
        cells.push_back(
            {cell % 130 * 8, cell / 130 * 8, 8, 8, 1, 40 + static_cast<int>(random() % 216)});
    }
    const Nv12 scene(drawn({1040, 800}, cells));
    for (Counter* each : {cpu.get(), gpu.get()}) {
        edgecount_stream_options blind{};
        blind.count_blind = 1;
        each->stream().set_options(blind);
    }
    compare(scene);
    CHECK(compare(scene).object_count > 1024);
}

TEST_CASE("a GPU that computes otherwise, or has no room, leaves frames to the CPU and says so") {
    for (const std::string wrong : {"image", "peaks", "room"}) {
        BothWays both;
        doubles::tensor_rt().run_graph = [&](const auto& file, const auto& shapes, const auto& at) {
            doubles::run_in_onnx_runtime(file, shapes, at);
            if (at.count(wrong) > 0) static_cast<uint8_t*>(at.at(wrong))[4] ^= 1U;
        };
        if (wrong == "room") both.options.max_memory = 500 * kMiB;
        both.start();
        const Nv12 scene(squares_scene());
        both.compare(scene);
        const char* fault = both.compare(scene).gpu_fault;
        REQUIRE(fault != nullptr);
        CHECK(fault == doctest::Contains(wrong == "room" ? "memory budget" : "differ from"));
    }
}

#endif

TEST_CASE("a program that outgrows the budget is stopped, and one that is missing is named") {
    CHECK(answer_of({"/bin/sh", "-c", "echo noise; printf plan >&3"}, 64 * kMiB) == "plan");
    const std::string greedy = "x=1; while [ ${#x} -lt 20000000 ]; do x=$x$x; done; kill -STOP $$";
    CHECK_THROWS_WITH((void)answer_of({"/bin/sh", "-c", greedy}, 8 * kMiB),
                      doctest::Contains("needs more than 8 MiB"));
    CHECK_THROWS_WITH((void)answer_of({beside_library("absent")}, kMiB),
                      doctest::Contains("absent cannot be started"));
}

TEST_SUITE_END();

}  // namespace edgecount
