#include "backends/engine.hpp"

#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "system/files.hpp"

namespace edgecount {
namespace {

size_t values_of(const Manifest& manifest, const Output& output, Size tile) {
    const Size cells{tile.width / manifest.stride, tile.height / manifest.stride};
    const size_t columns = manifest.boxes ? manifest.boxes->candidates : cells.pixels();
    return columns * static_cast<size_t>(output.channels);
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

void trim_cache(const std::string& folder, const std::string& prefix, uintmax_t most_bytes) {
    namespace fs = std::filesystem;
    std::error_code ignored;  // another counter may be trimming too
    std::vector<std::pair<fs::file_time_type, std::string>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.is_regular_file(ignored) &&
            entry.path().filename().string().rfind(prefix, 0) == 0) {
            files.emplace_back(entry.last_write_time(ignored), entry.path());
        }
    }
    std::sort(files.rbegin(), files.rend());
    uintmax_t bytes = 0;
    for (const auto& file : files) {
        const uintmax_t size = fs::file_size(file.second, ignored);
        if (!ignored) bytes += size;
        if (bytes > most_bytes && &file != &files.front()) fs::remove(file.second, ignored);
    }
}

void set_environment() {
    static std::once_flag once;  // so that one counter never sets it while another's back end reads
    std::call_once(once, [] {
        // Only this keeps ONNX Runtime from starting its telemetry at all.
        setenv("ORT_DISABLE_TELEMETRY", "1", 0);
        // OpenVINO would keep 60 MiB of kernels for the sizes of past frames.
        setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32", 0);
    });
}

bool has_cores_off(const std::string& folder) {
    const auto online = read_file(folder + "/online", kMiB);
    const auto present = read_file(folder + "/present", kMiB);
    return online && present && online != present;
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
