// A bundle's network in TensorRT 8.6, 10 or 11.
#pragma once

#include "backends/engine.hpp"
#include "backends/tensor_rt/graph.hpp"

namespace edgecount::tensor_rt {

class Network final : public Engine {
  public:
    explicit Network(const EngineSpec& spec);

    [[nodiscard]] double memory(Size tile) const override;
    Buffers prepare(Size tile) override;
    void run() override;
    std::unique_ptr<GpuFrames> start_frames(Size frame) override;

    [[nodiscard]] const EngineSpec& spec() const { return spec_; }
    [[nodiscard]] Size largest_tile() const { return largest_; }
    [[nodiscard]] const Buffer& image() const { return buffers_.front(); }
    [[nodiscard]] const Buffer* output(const char* name) const;  // null if it has no such one
    // The parts of `run` after its input is on the GPU.
    void compute(const Queue& queue) { graph_.run(queue); }
    void download_outputs(const Queue& queue) const;

  private:
    void* bind(const char* name, size_t bytes);

    EngineSpec spec_;
    Size largest_;
    Graph graph_;
    Queue queue_;
    bool shares_memory_ = shares_memory();
    std::vector<Buffer> buffers_;  // the image, and then the outputs
};

}  // namespace edgecount::tensor_rt
