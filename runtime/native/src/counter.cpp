#include "counter.hpp"

#include <unistd.h>

#include <cmath>

#include "error.hpp"
#include "self_test.hpp"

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

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    pointers.reserve(texts.size());
    for (const std::string& each : texts) pointers.push_back(each.c_str());
    return pointers;
}

}  // namespace

Counter::Counter(const std::string& folder, const edgecount_options& options,
                 const std::vector<Backend>& backends)
    : bundle_(open_bundle(folder)), zones_(given_zones(options)), min_score_(options.min_score) {
    check_options(bundle_.manifest, options);
    pass_options_.scale =
        snapped_scale(options.scale == 0 ? bundle_.manifest.scale : options.scale);
    pass_options_.tile = options.tile;
    pass_options_.held = zones_.memory();
    if (!zones_.lines.empty()) {
        traffic_.emplace(bundle_, zones_, pass_options_.scale, min_score_);
        pass_options_.weak_score = traffic_->weak_score();
        pass_options_.held += traffic_->memory();
    }
    start_first_working(options, backends);
    const bool chosen = !or_empty(options.backend).empty();
    if (!chosen && !backends.front().on_gpu && has_nvidia_gpu()) {
        warnings_.emplace_back(
            "the GPU is not used, since this build has no TensorRT; build it where CMake finds "
            "that");
    }
    if (!chosen && backends.front().on_gpu &&
        !candidates(bundle_, options, backends).front().backend.on_gpu) {
        warnings_.push_back(text("the GPU is not used, since ", bundle_.name,
                                 " has no passing TensorRT variant; export it for that target"));
    }
    describe();
}

// Passes over a variant that export only simulated, if it does not work on this device.
// A damaged file is an error, never a fallback.
void Counter::start_first_working(const edgecount_options& options,
                                  const std::vector<Backend>& backends) {
    const bool named = !or_empty(options.backend).empty() && !or_empty(options.precision).empty();
    std::optional<Error> first_failure;
    for (const auto& [variant, backend] : candidates(bundle_, options, backends)) {
        try {
            model_.emplace(bundle_, *variant, backend, options);
            if (!variant->executed && !named) self_test();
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

void Counter::describe() {
    const Manifest& manifest = bundle_.manifest;
    const Variant& variant = model_->variant();
    if (variant.passed == false) {
        warnings_.push_back(
            text(variant.label(), " failed its drift gate; see the bundle's report.html"));
    } else if (!variant.passed && variant.precision == "int8") {
        warnings_.push_back(text(variant.label(),
                                 " was exported with too few objects to judge its drift; ",
                                 "export it again with more images, or use fp32"));
    }
    if (!manifest.exact) {
        warnings_.push_back(text(
            bundle_.name, " looks further than its halo, so its counts change with the tiling"));
    }
    if (manifest.licence.find("-NC") != std::string::npos) {
        warnings_.push_back(
            text(bundle_.name,
                 " learnt from non-commercial data, so it is for non-commercial use only"));
    }
    if (zones_.y_is_up) {
        warnings_.push_back(
            text(zones_.source, " lies above the image, so its y is taken to point up"));
    }
    sha256_ = variant.sha256();
    class_names_ = pointers_to(manifest.classes);
    warning_lines_ = pointers_to(warnings_);
    info_.model = bundle_.name.c_str();
    info_.model_sha256 = sha256_.c_str();
    info_.licence = manifest.licence.c_str();
    info_.backend = variant.backend.c_str();
    info_.precision = variant.precision.c_str();
    info_.class_names = class_names_.data();
    info_.class_count = class_names_.size();
    info_.names_classes = manifest.names_classes ? 1 : 0;
    info_.finds_objects = manifest.locator ? 1 : 0;
    info_.warnings = warning_lines_.data();
    info_.warning_count = warning_lines_.size();
    info_.scale = pass_options_.scale;
}

Counter::Plan::Plan(Counter& counter, const Frame& first)
    : pass(*counter.model_, first, counter.zones_, counter.pass_options_),
      spaces(counter.zones_, pass.geometry()) {}

const edgecount_result& Counter::count(const edgecount_frame& given) {
    const Frame frame = checked_frame(given);
    if (traffic_ && !std::isfinite(given.time)) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frame's time is ", given.time,
             "; give it in seconds");
    }
    if (!plan_ || !plan_->pass.fits(frame)) plan_.emplace(*this, frame);
    Tally& tally = plan_->pass.count(frame);
    result_ = {};
    plan_->spaces.report(tally, result_);
    if (traffic_) traffic_->update(tally.all_objects(), frame.size, given.time, result_);
    tally.drop_objects_below(min_score_);
    result_.count = tally.total().count;
    result_.class_counts = tally.total().classes.data();
    result_.objects = tally.objects().data();
    result_.object_count = tally.objects().size();
    result_.scale = pass_options_.scale;
    result_.tiles = plan_->pass.tiles();
    return result_;
}

const edgecount_result& Counter::finish() {
    result_ = {};
    if (traffic_) traffic_->finish(result_);
    return result_;
}

void Counter::self_test() {
    plan_.reset();
    run_self_test(*model_, pass_options_.held);
}

}  // namespace edgecount
