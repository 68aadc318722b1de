// One graph that is ready to run on the first NVIDIA GPU that CUDA shows, and memory for it there.
#pragma once

#include "backends/tensor_rt/library.hpp"
#include "backends/tensor_rt/plans.hpp"

namespace edgecount::tensor_rt {

using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;

Memory gpu_memory(size_t bytes);
// Whether the GPU takes its memory from the system's, as a Jetson's does.
bool shares_memory();

// Pinned host memory, and its twin on the GPU.
struct Buffer {
    explicit Buffer(size_t size);

    [[nodiscard]] float* floats() const { return static_cast<float*>(host.get()); }

    size_t bytes;
    Memory host{nullptr, cudaFreeHost};
    Memory device;
};

// What is given to it happens in turn, and is done only after `wait`.
class Queue {
  public:
    Queue();

    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
    void upload(const Buffer& buffer, size_t bytes) const;
    void download(const Buffer& buffer, size_t bytes) const;
    void wait() const { check(cudaStreamSynchronize(stream()), "finish its work"); }

  private:
    std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
};

class Graph {
  public:
    Graph(const EngineSpec& spec, const Recipe& recipe);

    // The bytes of its weights and working memory, on the GPU.
    [[nodiscard]] size_t memory() const { return memory_; }
    [[nodiscard]] bool gives(const char* output, const std::vector<int64_t>& shape) const;

    // Neither may be called while it runs.
    void reshape(const char* input, std::initializer_list<int> shape);
    void bind(const char* name, void* address);
    void run(const Queue& queue) { require(context_->enqueueV3(queue.stream()), "run"); }

  private:
    size_t memory_ = 0;
    // Each must outlive those below it.
    std::unique_ptr<nvinfer1::IRuntime> runtime_;
    std::unique_ptr<nvinfer1::ICudaEngine> engine_;
    std::unique_ptr<nvinfer1::IExecutionContext> context_;
};

}  // namespace edgecount::tensor_rt
