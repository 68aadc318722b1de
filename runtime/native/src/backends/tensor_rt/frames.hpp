// NV12 frames on the GPU: three small graphs around the network, which are the Python runtime's.
// They have no weights and take any size, so a change of scale or of area builds nothing.
#pragma once

#include <optional>

#include "backends/gpu_frames.hpp"
#include "backends/tensor_rt/network.hpp"

namespace edgecount::tensor_rt {

// The bytes of a frame's brightness and of its colours, on the GPU and with no padding.
using Planes = std::array<Memory, 2>;

// Makes tiles with halve.onnx and convert.onnx.
class Converter {
  public:
    Converter(const Network& network, Size frame, Size largest_frame);

    [[nodiscard]] size_t memory() const;  // on the GPU
    void load(const Frame& frame, const Queue& queue);
    // Writes the network's input, on the GPU.
    void convert(const TileOrder& order, const Buffer& image, const Queue& queue);

  private:
    struct Halved {
        void* address = nullptr;
        Size size;
    };

    void halve_for(Size scaled, const Queue& queue);

    Size frame_;
    Graph halve_, convert_;
    Planes planes_;
    std::array<Planes, 2> halves_;  // which take turns
    Buffer rows_, columns_, padding_;
    Size halved_for_;
    std::array<Halved, 2> halved_;
};

// Brings back only the peaks of a tile's maps, with peaks.onnx.
class PeakFinder {
  public:
    explicit PeakFinder(const Network& network);

    [[nodiscard]] static bool suits(const Manifest& manifest);
    [[nodiscard]] size_t memory() const { return graph_.memory() + peaks_.bytes; }
    // Writes them into the network's outputs, with every other score 0. False if it cannot.
    bool find(const Network& network, const TileOrder& order, const Queue& queue);
    // Whether those were the peaks of the whole maps, which the outputs must hold by now.
    [[nodiscard]] bool agrees(const Network& network, const TileOrder& order) const;

  private:
    // Calls `visit` with each listed value, and its place in the network's outputs.
    template <class Visit>
    void each_value(const Network& network, Size cells, Visit visit) const;

    std::array<Output, 4> maps_;  // in the order of a peak's row
    size_t row_, count_ = 0;
    Graph graph_;
    Buffer faintest_, reach_, summary_, peaks_;
};

class Frames final : public GpuFrames {
  public:
    Frames(const Network& network, Size frame);

    [[nodiscard]] Size size() const override { return size_; }
    [[nodiscard]] size_t memory() const override;
    [[nodiscard]] const char* fault() const override {
        return converter_ ? nullptr : fault_.c_str();
    }
    Frame take(const Frame& given) override;
    void fetch(const Box& area) override;
    void fetch_grey() override;
    bool run(Engine& engine, const TileOrder& order) override;

  private:
    void start(const Network& network);
    void give_up(const std::string& fault);
    void fetch_rows(size_t plane, int first, int count, int step);
    [[nodiscard]] bool has_cpus_pixels(const Buffer& image, const TileOrder& order);

    Size size_;
    Queue queue_;
    bool shares_memory_ = shares_memory();
    std::optional<Converter> converter_;
    std::optional<PeakFinder> finder_;
    std::string fault_;
    std::vector<Size> checked_;  // the scaled sizes at which it gave what the CPU does
    std::vector<uint8_t> copy_;  // of a frame that is on the GPU
    Frame given_, on_cpu_;
    bool is_loaded_ = false, is_fetched_ = false;
};

}  // namespace edgecount::tensor_rt
