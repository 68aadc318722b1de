#include "backends/tensor_rt/graph.hpp"

#include <cmath>

namespace edgecount::tensor_rt {
namespace {

cudaDeviceProp described_gpu() {
    select_gpu();
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, 0), "describe the GPU");
    return gpu;
}

// Modules of one name and architecture, such as the Orins, differ in their cores and memory. That
// is taken in whole GiB, since a kernel's own share changes a little from one boot to the next.
std::string platform_of(const cudaDeviceProp& gpu) {
    return text(getInferLibVersion(), " ", gpu.name, " ", gpu.major, ".", gpu.minor, " ",
                gpu.multiProcessorCount, " ",
                std::lround(static_cast<double>(gpu.totalGlobalMem) / (1U << 30U)));
}

size_t working_memory(const nvinfer1::ICudaEngine& engine) {
#if NV_TENSORRT_MAJOR > 10 || (NV_TENSORRT_MAJOR == 10 && NV_TENSORRT_MINOR >= 1)
    return static_cast<size_t>(engine.getDeviceMemorySizeV2());
#else
    return engine.getDeviceMemorySize();
#endif
}

}  // namespace

Memory gpu_memory(size_t bytes) {
    void* address = nullptr;
    check(cudaMalloc(&address, bytes), "allocate a buffer");
    return {address, cudaFree};
}

bool shares_memory() { return described_gpu().integrated != 0; }

Buffer::Buffer(size_t size) : bytes(size), device(gpu_memory(size)) {
    void* address = nullptr;
    check(cudaMallocHost(&address, size), "allocate a buffer");
    host.reset(address);
}

Queue::Queue() {
    select_gpu();
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "make a stream");
    stream_.reset(made);
}

void Queue::upload(const Buffer& buffer, size_t bytes) const {
    check(cudaMemcpyAsync(buffer.device.get(), buffer.host.get(), bytes, cudaMemcpyHostToDevice,
                          stream()),
          "copy to the GPU");
}

void Queue::download(const Buffer& buffer, size_t bytes) const {
    check(cudaMemcpyAsync(buffer.host.get(), buffer.device.get(), bytes, cudaMemcpyDeviceToHost,
                          stream()),
          "copy from the GPU");
}

Graph::Graph(const EngineSpec& spec, const Recipe& recipe) {
    const PlanCache cache(spec, recipe, platform_of(described_gpu()));
    (void)logger().take_reason();  // what an earlier failure left is no reason for a new one
    runtime_ = owned(nvinfer1::createInferRuntime(logger()), "start");
    std::string plan = cache.stored();
    if (!plan.empty()) engine_.reset(runtime_->deserializeCudaEngine(plan.data(), plan.size()));
    if (!engine_) {  // TensorRT may refuse a stored one, as after a change of driver
        (void)logger().take_reason();
        plan = cache.build();
        engine_ =
            owned(runtime_->deserializeCudaEngine(plan.data(), plan.size()), "load its engine");
    }
    context_ = owned(engine_->createExecutionContext(), "get its working memory");
    memory_ = plan.size() + working_memory(*engine_);
}

bool Graph::gives(const char* output, const std::vector<int64_t>& shape) const {
    const nvinfer1::Dims found = context_->getTensorShape(output);
    return found.nbDims == static_cast<int>(shape.size()) &&
           std::equal(shape.begin(), shape.end(), std::begin(found.d)) &&
           engine_->getTensorDataType(output) == nvinfer1::DataType::kFLOAT;
}

void Graph::reshape(const char* input, std::initializer_list<int> shape) {
    require(context_->setInputShape(input, dimensions_of(shape)), "take an input of this shape");
}

void Graph::bind(const char* name, void* address) {
    require(context_->setTensorAddress(name, address), "bind a buffer");
}

}  // namespace edgecount::tensor_rt
