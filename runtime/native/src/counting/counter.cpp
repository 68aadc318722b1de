#include "counting/counter.hpp"

#include <unistd.h>

#include <cmath>

#include "counting/self_test.hpp"
#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kLargestTile = 16384;

void check_options(const Manifest& manifest, const edgecount_options& options) {
    if (!std::isfinite(options.scale) || options.scale < 0) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the scale must be above zero, not ", options.scale,
             "; 0.5 halves each side");
    }
    if (std::isnan(options.min_score) || options.min_score < 0 || options.min_score > 1) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the lowest score is ", options.min_score,
             "; give one from 0 to 1");
    }
    if (options.threads < 0 || options.threads > kMostThreads) {
        fail(EDGECOUNT_INVALID_ARGUMENT, options.threads, " threads cannot count; give 1 to ",
             kMostThreads);
    }
    if (options.tile != 0 && manifest.boxes) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "this detector takes only its own size; give no tile");
    }
    const int smallest = manifest.grid.smallest_tile();
    if (options.tile != 0 && (options.tile < smallest || options.tile > kLargestTile)) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "this model cannot use tiles of ", options.tile,
             " px; give a side from ", smallest, " to ", kLargestTile);
    }
}

Zones given_zones(const edgecount_options& options) {
    if (options.zones_file != nullptr && options.zones_json != nullptr) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "both zones_file and zones_json are set; give only one");
    }
    if (options.zones_file != nullptr) return read_zones(options.zones_file);
    return options.zones_json == nullptr ? Zones{} : parse_zones(options.zones_json, "zones_json");
}

// A Jetson's, or else a card's.
bool has_nvidia_gpu() {
    return access("/etc/nv_tegra_release", F_OK) == 0 || access("/dev/nvidiactl", F_OK) == 0;
}

}  // namespace

Counter::Counter(const std::string& folder, const edgecount_options& options,
                 const std::vector<Backend>& backends)
    : bundle_(open_bundle(folder)) {
    const Manifest& manifest = bundle_.manifest;
    check_options(manifest, options);
    Zones zones = given_zones(options);
    zones.choose_classes(manifest.classes);
    if (!zones.lines.empty() && !manifest.decoder) {
        fail(EDGECOUNT_BAD_ZONES, bundle_.name, " finds no positions, so it cannot count ",
             "at lines; use a model that does, or zones alone");
    }
    const PassOptions pass{
        options.scale, options.tile, zones.memory(), {static_cast<float>(options.min_score), {}}};
    set_environment();
    start_first_working(options, backends, pass.held);
    warn_of_unused_gpu(options, backends);
    warn_of_model(options.tile);
    if (zones.y_is_up) {
        warnings_.push_back(zones.source + " lies above the image, so its y is taken to point up");
    }
    if (options.zones_file != nullptr && !zones.size) {
        warnings_.push_back(text(zones.source, " has no image_size, so it is taken to be drawn on ",
                                 "the first frame; if it was not, give it one"));
    }
    const double usual_scale = manifest.boxes && !manifest.fixed_scale ? 1 : manifest.scale;
    describe(snapped_scale(options.scale == 0 ? usual_scale : options.scale));
    stream_.emplace(*model_, std::move(zones), pass);
}

void Counter::warn_of_unused_gpu(const edgecount_options& options,
                                 const std::vector<Backend>& backends) {
    if (!or_empty(options.backend).empty()) return;
    if (!backends.front().on_gpu && has_nvidia_gpu()) {
        warnings_.emplace_back(
            "the GPU is not used, since this build has no TensorRT; build it where CMake finds "
            "that");
    }
    if (backends.front().on_gpu && !candidates(bundle_, options, backends).front().backend.on_gpu) {
        warnings_.push_back(text("the GPU is not used, since ", bundle_.name,
                                 " has no passing TensorRT variant; export it for that target"));
    }
}

// Passes over a variant that export only simulated, if it does not work on this device.
// A damaged file is an error, never a fallback.
void Counter::start_first_working(const edgecount_options& options,
                                  const std::vector<Backend>& backends, size_t held) {
    const bool named = !or_empty(options.backend).empty() && !or_empty(options.precision).empty();
    std::optional<Error> first_failure;
    for (const auto& [variant, backend] : candidates(bundle_, options, backends)) {
        try {
            model_.emplace(bundle_, *variant, backend, options);
            if (!variant->executed && !named) run_self_test(*model_, held);
        } catch (const Error& error) {
            model_.reset();
            if ((variant->executed && !backend.on_gpu) || error.status() == EDGECOUNT_BAD_BUNDLE)
                throw;
            if (!first_failure) first_failure = error;
            continue;
        }
        if (first_failure) {
            warnings_.push_back(
                text("using ", variant->label(), ", since ", first_failure->what()));
        }
        return;
    }
    throw Error(*first_failure);
}

void Counter::warn_of_model(int tile) {
    const Manifest& manifest = bundle_.manifest;
    const Variant& variant = model_->variant();
    if (variant.passed == false) {
        warnings_.push_back(
            text(variant.label(), " failed its drift gate; see the bundle's report.html"));
    } else if (!variant.loads_by_default()) {
        warnings_.push_back(text(variant.label(),
                                 " was exported with too few objects to judge its drift; ",
                                 "export it again with more images, or use fp32"));
    }
    if (manifest.tile != 0 && tile != 0 && tile != manifest.tile) {
        warnings_.push_back(text(bundle_.name, " looks further than its halo, so it counts ",
                                 "otherwise than at export; leave the tile's side to it"));
    }
    if (manifest.licence.find("-NC") != std::string::npos) {
        warnings_.push_back(
            text(bundle_.name,
                 " learnt from non-commercial data, so it is for non-commercial use only"));
    }
}

void Counter::describe(double scale) {
    const Manifest& manifest = bundle_.manifest;
    const Variant& variant = model_->variant();
    sha256_ = variant.sha256();
    for (const ObjectClass& row : manifest.classes) class_names_.push_back(row.name.c_str());
    for (const std::string& warning : warnings_) warning_lines_.push_back(warning.c_str());
    info_.model = bundle_.name.c_str();
    info_.model_sha256 = sha256_.c_str();
    info_.licence = manifest.licence.c_str();
    info_.backend = variant.backend.c_str();
    info_.precision = variant.precision.c_str();
    info_.class_names = class_names_.data();
    info_.class_count = class_names_.size();
    info_.names_classes = manifest.names_classes ? 1 : 0;
    info_.finds_objects = manifest.decoder ? 1 : 0;
    info_.warnings = warning_lines_.data();
    info_.warning_count = warning_lines_.size();
    info_.scale = scale;
}

void Counter::self_test() { run_self_test(*model_, stream_->release()); }

}  // namespace edgecount
