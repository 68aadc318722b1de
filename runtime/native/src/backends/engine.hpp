// The contract between the counter and an inference engine.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "../bundle.hpp"
#include "../grid.hpp"

namespace edgecount {

struct EngineSpec {
    const Manifest& manifest;
    const Variant& variant;
    std::string file;  // checked, as are the variant's other files
    int threads;
    size_t max_memory;
    int tile;  // the caller's choice, or 0
    std::string cache_dir;
};

// Owns the buffers of one tile, so that it can size and pin them as its hardware likes.
class Engine {
  public:
    struct Buffers {
        uint8_t* image = nullptr;           // height x width x 3
        std::vector<const float*> outputs;  // in the order of the manifest's
    };

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    // The most bytes that the engine takes with tiles of this shape; infinite if it cannot.
    [[nodiscard]] virtual double memory(Size tile) const = 0;
    // Gets ready for a shape, and lets go of what the last one needed.
    virtual Buffers prepare(Size tile) = 0;
    // Fills the outputs from the image.
    virtual void run() = 0;
};

// A tile's buffers in ordinary memory, for the engines that run on the CPU.
struct HostBuffers {
    std::vector<uint8_t> image;
    std::vector<std::vector<float>> outputs;

    Engine::Buffers resize(const Manifest& manifest, Size tile);
};

// The bytes of a tile and of its outputs.
double buffer_bytes(const Manifest& manifest, Size tile);

struct Backend {
    const char* name;
    std::unique_ptr<Engine> (*start)(const EngineSpec&);
    size_t default_memory;
    bool on_gpu;
};

// Those that this build has, the preferred first.
std::vector<Backend> built_backends();

std::unique_ptr<Engine> start_onnx_runtime(const EngineSpec& spec);
std::unique_ptr<Engine> start_open_vino(const EngineSpec& spec);
std::unique_ptr<Engine> start_tensor_rt(const EngineSpec& spec);

}  // namespace edgecount
