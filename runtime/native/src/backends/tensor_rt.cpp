// TensorRT 8.6, 10 and 11 on the first NVIDIA GPU that CUDA shows.
#include <NvInfer.h>
#include <NvOnnxParser.h>
#include <cuda_runtime_api.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <mutex>

#include "../error.hpp"
#include "../files.hpp"
#include "engine.hpp"

namespace edgecount {
namespace {

constexpr const char* kInput = "image";
constexpr size_t kDigestLength = 64;

// TensorRT's calls fail by returning null or false, and give the reason only to a logger.
class Logger final : public nvinfer1::ILogger {
  public:
    void log(Severity severity, const char* message) noexcept override {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (severity <= Severity::kERROR && first_[0] == 0) {  // later ones are mostly its echoes
            (void)std::snprintf(first_.data(), first_.size(), "%s", message);
        }
    }

    std::string take_reason() {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::string reason = first_[0] == 0 ? "no reason given" : one_line(first_.data());
        first_[0] = 0;
        return reason;
    }

  private:
    std::mutex mutex_;
    std::array<char, 240> first_{};
};

// TensorRT keeps the first logger that it is given, so this one must last as long as the process.
Logger& logger() {
    static Logger shared;
    return shared;
}

void require(bool succeeded, const char* step) {
    if (succeeded) return;
    fail(EDGECOUNT_BACKEND_FAILED, "TensorRT cannot ", step, " (", logger().take_reason(),
         "); try another precision or memory budget");
}

template <class Type>
std::unique_ptr<Type> owned(Type* made, const char* step) {
    require(made != nullptr, step);
    return std::unique_ptr<Type>(made);
}

void check(cudaError_t status, const char* step) {
    if (status == cudaSuccess) return;
    fail(status == cudaErrorMemoryAllocation ? EDGECOUNT_OUT_OF_MEMORY : EDGECOUNT_BACKEND_FAILED,
         "CUDA cannot ", step, " (", cudaGetErrorName(status),
         "); check the driver, and that this user is in the groups video and render");
}

// CUDA's current device is a setting of each thread. TensorRT itself may crash without one.
void select_gpu() { check(cudaSetDevice(0), "start the GPU"); }

nvinfer1::Dims4 image_shape(Size tile) { return {1, tile.height, tile.width, 3}; }

// A build takes minutes, so one engine serves every tile up to this size.
Size largest_tile(const EngineSpec& spec) {
    const Grid& grid = spec.manifest.grid;
    const int least = std::max({3 * grid.halo + 64, grid.smallest_tile(), spec.tile});
    const auto side = [&](int length) { return grid.padded(std::max(length, least)); };
    const std::string& precision = spec.variant.precision;
    const double per_value = precision == "int8" ? 2 : precision == "fp16" ? 3 : 6;
    const double per_pixel = 36 + per_value * spec.manifest.activations_per_pixel;
    for (const Size frame : {Size{1920, 1080}, Size{1280, 720}}) {
        const double needed = per_pixel * static_cast<double>(frame.pixels());
        if (needed <= static_cast<double>(spec.max_memory) / 4) {
            return {side(frame.width), side(frame.height)};
        }
    }
    return {side(768), side(512)};
}

// Up to half of the budget, since left alone it is all of a Jetson's memory. It is a power of two,
// so that a small change of the budget does not cost a new build.
size_t workspace_of(const EngineSpec& spec) {
    size_t bytes = 1;
    while (bytes <= spec.max_memory / 4) bytes *= 2;
    return bytes;
}

// Makes the types in the file the ones that run, and returns the network's flags.
uint32_t set_typing([[maybe_unused]] nvinfer1::IBuilderConfig& config,
                    [[maybe_unused]] const std::string& precision) {
    using Flag [[maybe_unused]] = nvinfer1::NetworkDefinitionCreationFlag;
#if NV_TENSORRT_MAJOR >= 11
    return 0;  // every network is strongly typed
#elif NV_TENSORRT_MAJOR == 10
    return 1U << static_cast<uint32_t>(Flag::kSTRONGLY_TYPED);
#else
    if (precision != "fp32") config.setFlag(nvinfer1::BuilderFlag::kFP16);
    if (precision == "int8") {
        config.setFlag(nvinfer1::BuilderFlag::kINT8);
        config.setFlag(nvinfer1::BuilderFlag::kOBEY_PRECISION_CONSTRAINTS);
    }
    return 1U << static_cast<uint32_t>(Flag::kEXPLICIT_BATCH);
#endif
}

std::string build_plan(const EngineSpec& spec, Size largest) {
    const auto builder = owned(nvinfer1::createInferBuilder(logger()), "start its builder");
    const auto config = owned(builder->createBuilderConfig(), "start its builder");
    config->setMemoryPoolLimit(nvinfer1::MemoryPoolType::kWORKSPACE, workspace_of(spec));
    config->clearFlag(nvinfer1::BuilderFlag::kTF32);  // it rounds in a way that export never saw
    const uint32_t flags = set_typing(*config, spec.variant.precision);
    const auto network = owned(builder->createNetworkV2(flags), "start a network");
    // It owns the weights, so it must outlive the build.
    const auto parser = owned(nvonnxparser::createParser(*network, logger()), "start its parser");
    require(parser->parseFromFile(spec.file.c_str(), 0), "parse the model");
    nvinfer1::IOptimizationProfile* shapes = builder->createOptimizationProfile();
    const int side = spec.manifest.grid.alignment;
    using Selector = nvinfer1::OptProfileSelector;
    require(shapes != nullptr &&
                shapes->setDimensions(kInput, Selector::kMIN, image_shape({side, side})) &&
                shapes->setDimensions(kInput, Selector::kOPT, image_shape(largest)) &&
                shapes->setDimensions(kInput, Selector::kMAX, image_shape(largest)) &&
                config->addOptimizationProfile(shapes) >= 0,
            "set the shapes of the model");
    const auto plan = owned(builder->buildSerializedNetwork(*network, *config), "build the model");
    return {static_cast<const char*>(plan->data()), plan->size()};
}

// A plan on disk follows its own digest, since TensorRT trusts a plan and may crash on a bad one.
std::string stored_plan(const std::string& path) {
    const std::string content = read_file(path, 2048 * kMiB).value_or("");
    std::string plan = content.substr(std::min(kDigestLength, content.size()));
    return content.substr(0, kDigestLength) == sha256(plan) ? plan : "";
}

// A file that is moved into place once it is whole. It is made first, so no build is done in vain.
class PlanWriter {
  public:
    explicit PlanWriter(const std::string& path)
        : path_(path), scratch_(path + ".XXXXXX"), descriptor_(mkstemp(scratch_.data())) {
        if (descriptor_ < 0) refuse();
    }
    PlanWriter(const PlanWriter&) = delete;
    PlanWriter& operator=(const PlanWriter&) = delete;
    ~PlanWriter() {
        close(descriptor_);
        unlink(scratch_.c_str());
    }

    void keep(const std::string& plan) const {
        const std::string content = sha256(plan) + plan;
        // One user may build it beforehand for another, such as a service's.
        if (fchmod(descriptor_, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) != 0 ||
            write(descriptor_, content.data(), content.size()) !=
                static_cast<ssize_t>(content.size()) ||
            std::rename(scratch_.c_str(), path_.c_str()) != 0) {
            refuse();
        }
    }

  private:
    [[noreturn]] void refuse() const {
        fail(EDGECOUNT_BACKEND_FAILED, "the TensorRT engine cannot be written to ", path_,
             "; give a cache folder that exists and has room");
    }

    std::string path_, scratch_;
    int descriptor_;
};

std::string cached_plan(const EngineSpec& spec, Size largest, const cudaDeviceProp& gpu) {
    if (spec.cache_dir.empty()) return build_plan(spec, largest);
    const std::string key =
        text(spec.variant.sha256(), " ", getInferLibVersion(), " ", gpu.name, " ", gpu.major, ".",
             gpu.minor, " ", largest.width, "x", largest.height, " ", workspace_of(spec));
    const std::string path = text(spec.cache_dir, "/native-", spec.variant.precision, "-",
                                  sha256(key).substr(0, 16), ".plan");
    std::string plan = stored_plan(path);
    if (plan.empty()) {
        const PlanWriter writer(path);
        plan = build_plan(spec, largest);
        writer.keep(plan);
    }
    return plan;
}

// Pinned host memory, and its twin on the GPU.
struct Buffer {
    using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;

    explicit Buffer(size_t size) : bytes(size) {
        void* address = nullptr;
        check(cudaMallocHost(&address, size), "allocate a tile");
        host.reset(address);
        check(cudaMalloc(&address, size), "allocate a tile");
        device.reset(address);
    }

    size_t bytes;
    Memory host{nullptr, cudaFreeHost};
    Memory device{nullptr, cudaFree};
};

class TensorRtEngine final : public Engine {
  public:
    explicit TensorRtEngine(const EngineSpec& spec)
        : manifest_(spec.manifest), largest_(largest_tile(spec)) {
        select_gpu();
        cudaDeviceProp gpu{};
        check(cudaGetDeviceProperties(&gpu, 0), "describe the GPU");
        (void)logger().take_reason();  // what an earlier failure left is no reason for a new one
        const std::string plan = cached_plan(spec, largest_, gpu);
        runtime_ = owned(nvinfer1::createInferRuntime(logger()), "start");
        engine_ =
            owned(runtime_->deserializeCudaEngine(plan.data(), plan.size()), "load its engine");
        context_ = owned(engine_->createExecutionContext(), "get its working memory");
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
        stream_.reset(stream);
        // An integrated GPU, as a Jetson has, takes its memory from the system's.
        shares_memory_ = gpu.integrated != 0;
#if NV_TENSORRT_MAJOR > 10 || (NV_TENSORRT_MAJOR == 10 && NV_TENSORRT_MINOR >= 1)
        on_gpu_ = static_cast<double>(plan.size()) +
                  static_cast<double>(engine_->getDeviceMemorySizeV2());
#else
        on_gpu_ = static_cast<double>(plan.size() + engine_->getDeviceMemorySize());
#endif
    }

    [[nodiscard]] double memory(Size tile) const override {
        if (tile.width > largest_.width || tile.height > largest_.height) return INFINITY;
        const double buffers = buffer_bytes(manifest_, tile);
        return buffers + (shares_memory_ ? buffers + on_gpu_ : 0);
    }

    Buffers prepare(Size tile) override {
        select_gpu();
        buffers_.clear();
        require(context_->setInputShape(kInput, image_shape(tile)), "take tiles of this shape");
        Buffers buffers{static_cast<uint8_t*>(bind(kInput, 3 * tile.pixels())), {}};
        const Size cells{tile.width / manifest_.stride, tile.height / manifest_.stride};
        for (const Output& output : manifest_.outputs) {
            const char* name = output.name.c_str();
            // Another shape or type would overrun the buffer, or be read as the wrong cells.
            const nvinfer1::Dims map = context_->getTensorShape(name);
            require(map.nbDims == 4 && map.d[0] == 1 && map.d[1] == output.channels &&
                        map.d[2] == cells.height && map.d[3] == cells.width &&
                        engine_->getTensorDataType(name) == nvinfer1::DataType::kFLOAT,
                    "give the outputs that the manifest declares");
            const size_t values = cells.pixels() * static_cast<size_t>(output.channels);
            buffers.outputs.push_back(static_cast<float*>(bind(name, values * sizeof(float))));
        }
        return buffers;
    }

    void run() override {
        select_gpu();
        const Buffer& image = buffers_.front();
        check(cudaMemcpyAsync(image.device.get(), image.host.get(), image.bytes,
                              cudaMemcpyHostToDevice, stream_.get()),
              "copy a tile in");
        require(context_->enqueueV3(stream_.get()), "run");
        for (size_t index = 1; index < buffers_.size(); ++index) {
            const Buffer& map = buffers_[index];
            check(cudaMemcpyAsync(map.host.get(), map.device.get(), map.bytes,
                                  cudaMemcpyDeviceToHost, stream_.get()),
                  "copy a map out");
        }
        check(cudaStreamSynchronize(stream_.get()), "finish a tile");
    }

  private:
    void* bind(const char* name, size_t bytes) {
        const Buffer& buffer = buffers_.emplace_back(bytes);
        require(context_->setTensorAddress(name, buffer.device.get()), "bind a buffer");
        return buffer.host.get();
    }

    const Manifest& manifest_;
    Size largest_;
    bool shares_memory_ = false;
    double on_gpu_ = 0;  // bytes of weights and working memory
    // Each must outlive those below it.
    std::unique_ptr<nvinfer1::IRuntime> runtime_;
    std::unique_ptr<nvinfer1::ICudaEngine> engine_;
    std::unique_ptr<nvinfer1::IExecutionContext> context_;
    std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
    std::vector<Buffer> buffers_;  // the image, and then the outputs
};

}  // namespace

std::unique_ptr<Engine> start_tensor_rt(const EngineSpec& spec) {
    return std::make_unique<TensorRtEngine>(spec);
}

}  // namespace edgecount
