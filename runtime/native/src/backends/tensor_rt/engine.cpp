// TensorRT 8.6, 10 and 11 on the first NVIDIA GPU that CUDA shows.
#include "backends/engine.hpp"

#include <cmath>

#include "backends/tensor_rt/library.hpp"
#include "backends/tensor_rt/plans.hpp"

namespace edgecount {
namespace tensor_rt {
namespace {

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

// Modules of one name and architecture, such as the Orins, differ in their cores and memory. That
// is taken in whole GiB, since a kernel's own share changes a little from one boot to the next.
std::string platform_of(const cudaDeviceProp& gpu) {
    return text(getInferLibVersion(), " ", gpu.name, " ", gpu.major, ".", gpu.minor, " ",
                gpu.multiProcessorCount, " ",
                std::lround(static_cast<double>(gpu.totalGlobalMem) / (1U << 30U)));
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
        runtime_ = owned(nvinfer1::createInferRuntime(logger()), "start");
        const size_t weights = load({spec, largest_, platform_of(gpu)});
        context_ = owned(engine_->createExecutionContext(), "get its working memory");
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
        stream_.reset(stream);
        // An integrated GPU, as a Jetson has, takes its memory from the system's.
        shares_memory_ = gpu.integrated != 0;
#if NV_TENSORRT_MAJOR > 10 || (NV_TENSORRT_MAJOR == 10 && NV_TENSORRT_MINOR >= 1)
        on_gpu_ =
            static_cast<double>(weights) + static_cast<double>(engine_->getDeviceMemorySizeV2());
#else
        on_gpu_ = static_cast<double>(weights + engine_->getDeviceMemorySize());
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
    // Returns the plan's size. TensorRT may refuse a stored one, as after a change of driver.
    size_t load(const PlanCache& cache) {
        std::string plan = cache.stored();
        if (!plan.empty()) engine_.reset(runtime_->deserializeCudaEngine(plan.data(), plan.size()));
        if (engine_) return plan.size();
        (void)logger().take_reason();
        plan = cache.build();
        engine_ =
            owned(runtime_->deserializeCudaEngine(plan.data(), plan.size()), "load its engine");
        return plan.size();
    }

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
}  // namespace tensor_rt

std::unique_ptr<Engine> start_tensor_rt(const EngineSpec& spec) {
    return std::make_unique<tensor_rt::TensorRtEngine>(spec);
}

}  // namespace edgecount
