// The TensorRT back end's own logic, on test doubles of TensorRT and CUDA. No GPU takes part.
#include <NvInfer.h>
#include <sys/stat.h>

#include <set>

#include "counting/counter.hpp"
#include "support.hpp"
#include "system/process.hpp"

namespace edgecount {
namespace {

Size size_of(const nvinfer1::Dims& image) {
    return {static_cast<int>(image.d[2]), static_cast<int>(image.d[1])};
}

// The doubles' network is the same file, run by a CPU's engine.
std::unique_ptr<Engine> start_on_doubles(const EngineSpec& spec) {
    const std::shared_ptr<Engine> cpu = built_backends().back().start(spec);
    const std::vector<Output> outputs = spec.manifest.outputs;
    const int stride = spec.manifest.stride;
    doubles::tensor_rt().shape_of = [=](const std::string& name, nvinfer1::Dims image) {
        int channels = 0;
        for (const Output& output : outputs) channels += output.name == name ? output.channels : 0;
        return nvinfer1::Dims4(1, channels, image.d[1] / stride, image.d[2] / stride);
    };
    doubles::tensor_rt().compute = [=](nvinfer1::Dims image, const nvinfer1::Addresses& at) {
        const Size tile = size_of(image);
        const Engine::Buffers buffers = cpu->prepare(tile);
        std::memcpy(buffers.image, at.at("image"), 3 * tile.pixels());
        cpu->run();
        const size_t bytes =
            sizeof(float) * Size{tile.width / stride, tile.height / stride}.pixels();
        for (size_t index = 0; index < outputs.size(); ++index) {
            std::memcpy(at.at(outputs[index].name), buffers.outputs[index],
                        bytes * static_cast<size_t>(outputs[index].channels));
        }
    };
    return start_tensor_rt(spec);
}

// The squares' bundle, with a variant for TensorRT beside one for the CPU, and a fresh GPU.
struct OnGpu {
    OnGpu() {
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
