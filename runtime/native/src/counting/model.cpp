#include "counting/model.hpp"

#include <sched.h>

#include <filesystem>

#include "system/error.hpp"

namespace edgecount {
namespace {

int usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

template <class Items, class Name>
std::string listed(const Items& items, Name name) {
    std::string names;
    for (const auto& item : items) names += text(names.empty() ? "" : ", ", name(item));
    return names.empty() ? "none" : names;
}

// FP16 makes a GPU faster. On a CPU it only makes the file smaller.
std::vector<std::string> precisions_for(const Backend& backend, const std::string& asked) {
    if (!asked.empty()) return {asked};
    if (backend.on_gpu) return {"int8", "fp16", "fp32"};
    return {"int8", "fp32", "fp16"};
}

std::vector<Backend> backends_for(const std::string& asked, const std::vector<Backend>& built) {
    if (built.empty()) {
        fail(EDGECOUNT_BACKEND_FAILED,
             "this build has no back end; build it where CMake finds OpenVINO, ONNX Runtime or "
             "TensorRT");
    }
    if (asked.empty()) return built;
    for (const Backend& backend : built) {
        if (asked == backend.name) return {backend};
    }
    fail(EDGECOUNT_BACKEND_FAILED, "this build has no back end '", asked,
         "'; choose from: ", listed(built, [](const Backend& backend) { return backend.name; }));
}

}  // namespace

Model::Model(const Bundle& bundle, const Variant& variant, const Backend& backend,
             const edgecount_options& options, bool is_companion)
    : bundle_(bundle),
      variant_(variant),
      max_memory_(options.max_memory == 0 ? backend.default_memory : options.max_memory) {
    std::vector<std::string> paths;
    for (const BundleFile& file : variant.files) {
        paths.push_back(bundle.checked_path(file));
        // As they are read, packed and compiled. An engine's own estimate covers our networks'.
        if (bundle.manifest.boxes && !backend.on_gpu) {
            weights_ += 3 * static_cast<double>(std::filesystem::file_size(paths.back()));
        }
    }
    const int threads = options.threads == 0 ? usable_cores() : options.threads;
    const size_t build_memory = options.max_memory == 0 ? SIZE_MAX : options.max_memory;
    // A GPU's engine is built for the largest tile that this holds, and a near pass's are small.
    const size_t share = is_companion ? max_memory_ / 8 : max_memory_;
    engine_ =
        backend.start({bundle.manifest, variant, paths.front(), threads, share, build_memory,
                       std::max(options.tile, bundle.manifest.tile), or_empty(options.cache_dir)});
    if (bundle.manifest.near_pass && !is_companion) {
        companion_ = std::make_unique<Model>(bundle, variant, backend, options, true);
    }
}

double Model::memory(Size tile) const {
    if (!companion_) return engine_->memory(tile) + weights_;
    return memory_beside_companion(tile) + companion_->memory(companion_->shape_);
}

uint8_t* Model::input(Size tile) {
    if (tile != shape_) {
        shape_ = {};  // in case the engine fails halfway
        const Engine::Buffers buffers = engine_->prepare(tile);
        const Size cells{tile.width / manifest().stride, tile.height / manifest().stride};
        maps_ = maps_of(manifest(), cells, buffers.outputs);
        input_ = buffers.image;
        shape_ = tile;
    }
    return input_;
}

const Maps& Model::run() {
    engine_->run();
    return maps_;
}

std::vector<Candidate> candidates(const Bundle& bundle, const edgecount_options& options,
                                  const std::vector<Backend>& built) {
    const std::string asked = or_empty(options.precision);
    const std::vector<Variant>& variants = bundle.manifest.variants;
    const std::vector<Backend> backends = backends_for(or_empty(options.backend), built);
    std::vector<Candidate> found;
    for (const Backend& backend : backends) {
        for (const std::string& precision : precisions_for(backend, asked)) {
            for (const Variant& variant : variants) {
                if (variant.backend == backend.name && variant.precision == precision) {
                    found.push_back({&variant, backend});
                }
            }
        }
    }
    // One that has not passed its drift gate comes last, and only when its precision is named.
    const auto unproven = std::stable_partition(
        found.begin(), found.end(),
        [](const Candidate& each) { return each.variant->loads_by_default(); });
    if (asked.empty()) found.erase(unproven, found.end());
    if (found.empty()) {
        fail(EDGECOUNT_BAD_BUNDLE, bundle.folder, " has no ", asked.empty() ? "passing" : asked,
             " variant for ", listed(backends, [](const Backend& each) { return each.name; }),
             "; name one of: ", listed(variants, [](const Variant& each) { return each.label(); }));
    }
    return found;
}

}  // namespace edgecount
