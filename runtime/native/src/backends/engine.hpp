// The contract between the counter and an inference engine.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "backends/gpu_frames.hpp"
#include "bundle/bundle.hpp"
#include "geometry/grid.hpp"

namespace edgecount {

struct EngineSpec {
    const Manifest& manifest;
    const Variant& variant;
    std::string file;  // checked, as are the variant's other files
    int threads;
    size_t max_memory;
    size_t build_memory;  // for a process that builds its engine: the caller's budget, or any
    int tile;             // a side that it must take, or 0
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
    // The part of that which a second engine of its kind does not take again.
    [[nodiscard]] virtual double shared_memory() const { return 0; }
    // Gets ready for a shape, and lets go of what the last one needed.
    virtual Buffers prepare(Size tile) = 0;
    // Fills the outputs from the image.
    virtual void run() = 0;
    // What makes its tiles from NV12 frames of this size, if it has a GPU for that.
    virtual std::unique_ptr<GpuFrames> start_frames(Size /*frame*/) { return nullptr; }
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

// Removes the oldest of a folder's files that begin with `prefix`, until they take at most
// `most_bytes`. The newest always stays.
void trim_cache(const std::string& folder, const std::string& prefix,
                uintmax_t most_bytes = uintmax_t{1} << 30U);

// Sets what back ends read from the environment alone, unless the process has set it.
void set_environment();

// Whether some of the processor's cores are switched off, by a folder like Linux's.
bool has_cores_off(const std::string& folder = "/sys/devices/system/cpu");

std::unique_ptr<Engine> start_onnx_runtime(const EngineSpec& spec);
std::unique_ptr<Engine> start_open_vino(const EngineSpec& spec);
std::unique_ptr<Engine> start_tensor_rt(const EngineSpec& spec);

}  // namespace edgecount
