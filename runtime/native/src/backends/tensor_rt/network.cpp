#include "backends/tensor_rt/network.hpp"

#include <cmath>
#include <numeric>

#include "backends/tensor_rt/frames.hpp"

namespace edgecount {
namespace tensor_rt {
namespace {

// A build takes minutes, so one engine serves every tile up to this size.
Size largest_tile_for(const EngineSpec& spec) {
    if (spec.manifest.boxes) return spec.manifest.boxes->input;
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

Recipe recipe_for(const EngineSpec& spec, Size largest) {
    Recipe recipe{spec.file, spec.variant.sha256(), spec.variant.precision, {}};
    if (spec.manifest.boxes) return recipe;
    const int side = spec.manifest.grid.alignment;
    recipe.ranges = {{kInput, {1, side, side, 3}, {1, largest.height, largest.width, 3}}};
    return recipe;
}

}  // namespace

Network::Network(const EngineSpec& spec)
    : spec_(spec), largest_(largest_tile_for(spec)), graph_(spec, recipe_for(spec, largest_)) {}

double Network::memory(Size tile) const {
    if (tile.width > largest_.width || tile.height > largest_.height) return INFINITY;
    const double buffers = buffer_bytes(spec_.manifest, tile);
    return buffers + (shares_memory_ ? buffers + static_cast<double>(graph_.memory()) : 0);
}

Engine::Buffers Network::prepare(Size tile) {
    select_gpu();
    buffers_.clear();
    graph_.reshape(kInput, {1, tile.height, tile.width, 3});
    Buffers buffers{static_cast<uint8_t*>(bind(kInput, 3 * tile.pixels())), {}};
    for (const Output& each : spec_.manifest.outputs) {
        const std::vector<int64_t> shape = spec_.manifest.shape_of(each, tile);
        // Another shape or type would overrun the buffer, or be read as the wrong cells.
        require(graph_.gives(each.name.c_str(), shape),
                "give the outputs that the manifest declares");
        const auto values = static_cast<size_t>(
            std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>()));
        buffers.outputs.push_back(
            static_cast<float*>(bind(each.name.c_str(), values * sizeof(float))));
    }
    return buffers;
}

void Network::run() {
    select_gpu();
    queue_.upload(image(), image().bytes);
    compute(queue_);
    download_outputs(queue_);
}

std::unique_ptr<GpuFrames> Network::start_frames(Size frame) {
    return std::make_unique<Frames>(*this, frame);
}

const Buffer* Network::output(const char* name) const {
    for (size_t index = 1; index < buffers_.size(); ++index) {
        if (spec_.manifest.outputs[index - 1].name == name) return &buffers_[index];
    }
    return nullptr;
}

void Network::download_outputs(const Queue& queue) const {
    for (size_t index = 1; index < buffers_.size(); ++index) {
        queue.download(buffers_[index], buffers_[index].bytes);
    }
    queue.wait();
}

void* Network::bind(const char* name, size_t bytes) {
    const Buffer& buffer = buffers_.emplace_back(bytes);
    graph_.bind(name, buffer.device.get());
    return buffer.host.get();
}

}  // namespace tensor_rt

std::unique_ptr<Engine> start_tensor_rt(const EngineSpec& spec) {
    return std::make_unique<tensor_rt::Network>(spec);
}

}  // namespace edgecount
