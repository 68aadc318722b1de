// The contract of an engine that makes its own tiles from NV12 frames, and finds their peaks.
#pragma once

#include <cstdint>

#include "geometry/grid.hpp"
#include "images/frame.hpp"

namespace edgecount {

class Engine;

// What `TileReader::fill` is told, and what is wanted of the tile.
struct TileOrder {
    Size scaled;
    Box window;
    Size shape, corner;
    uint8_t padding;
    float faintest;     // the maps may lack every cell but the peaks above this score
    bool wants_pixels;  // in the engine's input buffer, afterwards
};

// Serves the frames of one size. The pixels of one that is on the GPU are copied only if need be.
class GpuFrames {
  public:
    GpuFrames() = default;
    GpuFrames(const GpuFrames&) = delete;
    GpuFrames& operator=(const GpuFrames&) = delete;
    virtual ~GpuFrames() = default;

    [[nodiscard]] virtual Size size() const = 0;
    [[nodiscard]] virtual size_t memory() const = 0;
    // Null, or why it leaves the making of tiles to the CPU.
    [[nodiscard]] virtual const char* fault() const = 0;

    // The frame to go on with. Its planes are the CPU's, and show only what has been fetched.
    virtual Frame take(const Frame& given) = 0;
    virtual void fetch(const Box& area) = 0;
    virtual void fetch_grey() = 0;  // the rows that a GreySampler reads

    // Fills the outputs of an engine of its kind, which is prepared for the order's shape. If it
    // cannot, it fetches the whole frame and returns false.
    virtual bool run(Engine& engine, const TileOrder& order) = 0;
};

}  // namespace edgecount
