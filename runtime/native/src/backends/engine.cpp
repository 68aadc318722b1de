#include "engine.hpp"

#include "../files.hpp"

namespace edgecount {
namespace {

size_t values_of(const Manifest& manifest, const Output& output, Size tile) {
    const Size cells{tile.width / manifest.stride, tile.height / manifest.stride};
    return cells.pixels() * static_cast<size_t>(output.channels);
}

}  // namespace

Engine::Buffers HostBuffers::resize(const Manifest& manifest, Size tile) {
    *this = {};
    image.resize(3 * tile.pixels());
    Engine::Buffers buffers{image.data(), {}};
    for (const Output& output : manifest.outputs) {
        buffers.outputs.push_back(outputs.emplace_back(values_of(manifest, output, tile)).data());
    }
    return buffers;
}

double buffer_bytes(const Manifest& manifest, Size tile) {
    size_t bytes = 3 * tile.pixels();
    for (const Output& output : manifest.outputs) {
        bytes += sizeof(float) * values_of(manifest, output, tile);
    }
    return static_cast<double>(bytes);
}

std::vector<Backend> built_backends() {
    // The GPU first. Of the others OpenVINO is the faster on x86, but on Arm it runs in float.
    std::vector<Backend> built;
#ifdef EDGECOUNT_WITH_TENSORRT
    built.push_back({"tensorrt", start_tensor_rt, 2048 * kMiB, true});
#endif
#if defined(EDGECOUNT_WITH_OPENVINO) && defined(__x86_64__)
    built.push_back({"openvino", start_open_vino, 512 * kMiB, false});
#endif
#ifdef EDGECOUNT_WITH_ONNXRUNTIME
    built.push_back({"onnxruntime", start_onnx_runtime, 512 * kMiB, false});
#endif
#if defined(EDGECOUNT_WITH_OPENVINO) && !defined(__x86_64__)
    built.push_back({"openvino", start_open_vino, 512 * kMiB, false});
#endif
    return built;
}

}  // namespace edgecount
