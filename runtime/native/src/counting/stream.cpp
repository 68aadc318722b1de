#include "counting/stream.hpp"

#include <cmath>
#include <utility>

#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

constexpr edgecount_stream_options kUsualStream{60, 5, 30, 0, 0, 0};
constexpr double kMostSeconds = 1e9;
constexpr double kMostEnlarged = 8;  // beyond it a car is a few pixels
constexpr double kFramesPerHold = 5, kLeastRateForBays = 1;
constexpr int kAroundZones = 32;  // of the network's pixels, where a change may move an object in

void check_gsd(double gsd, const Manifest& manifest, double scale) {
    if (gsd == 0) return;
    if (!(gsd > 1e-6 && gsd <= (manifest.gsd > 0 ? kMostEnlarged * manifest.gsd : 1e3))) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "this model cannot count at a gsd of ", gsd,
             "; give it in metres per pixel");
    }
    if (scale != 0) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "scale and gsd both set the scale; give only one");
    }
    if (manifest.gsd == 0 && !manifest.boxes) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the model does not say which gsd it was trained for; ",
             "give a scale, and ground points for speeds");
    }
}

// The part of a frame whose changes bear on its zones.
Box around_zones(const Pass& pass, double scale) {
    const Box& box = pass.counts().zones_box();
    return pixels_within({(box.left - kAroundZones) / scale, (box.top - kAroundZones) / scale,
                          (box.right + kAroundZones) / scale, (box.bottom + kAroundZones) / scale},
                         pass.geometry().original);
}

}  // namespace

Stream::Stream(Model& model, Zones zones, const PassOptions& options)
    : model_(model), zones_(std::move(zones)), pass_options_(options), bays_(zones_.zones.size()) {
    if (!zones_.lines.empty()) {
        flow_.emplace(model.manifest(), zones_, model.max_memory());
        pass_options_.scores.weak = Flow::kWeakShare * model.manifest().decoder->threshold;
    }
    if (model.manifest().bay_reader && zones_.has_spaces()) {
        const std::string path = model.bundle().checked_path(*model.manifest().bay_reader);
        pass_options_.reader = &reader_.emplace(read_file(path, 16 * kMiB).value_or(""));
        pass_options_.held += reader_->memory();
    }
    if (!zones_.empty()) {
        movement_.emplace(flow_.has_value());
        pass_options_.held += MovementCheck::memory();
    }
    set_options({});
}

void Stream::set_options(const edgecount_stream_options& options) {
    if (running_) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the stream has begun; call edgecount_finish first");
    }
    const auto seconds = [](const char* name, double given, double usual, double least) {
        if (given != 0 && !(given >= least && given <= kMostSeconds)) {
            fail(EDGECOUNT_INVALID_ARGUMENT, name, " cannot be ", given, "; give seconds from ",
                 least);
        }
        return given == 0 ? usual : std::max(given, 0.0);
    };
    check_gsd(options.gsd, model_.manifest(), pass_options_.scale);
    const double gsd_before = options_.gsd;
    options_ = {seconds("interval", options.interval, kUsualStream.interval, Intervals::kShortest),
                seconds("hold", options.hold, kUsualStream.hold, -1),
                seconds("frozen_after", options.frozen_after, kUsualStream.frozen_after, -1),
                options.count_blind,
                options.every_frame,
                options.gsd};
    if (flow_) flow_->set_options(options_.interval, options_.gsd);
    if (options_.gsd != gsd_before) plan_.reset();
}

Stream::Plan::Plan(Stream& stream, const Frame& first, const PassOptions& pass_options)
    : options(pass_options),
      pass(stream.model_, first, stream.zones_, options),
      reports(stream.zones_, pass.geometry(), stream.model_.manifest().classes),
      sampler(first.size),
      health(first.size),
      of_lines(stream.watching_ && stream.flow_ ? first.size : Size{}, options.scale),
      of_zones(stream.watching_ ? first.size : Size{}, options.scale) {}

// What was given in pixels is meant for the first size that was watched.
double Stream::usual_scale(Size frame) const {
    const Manifest& manifest = model_.manifest();
    const bool zoomed = watching_ && same_shape(frame, first_size_);
    const double zoom = zoomed ? 1.0 * first_size_.width / frame.width : 1;
    if (options_.gsd > 0 && manifest.gsd > 0) return zoom * options_.gsd / manifest.gsd;
    if (pass_options_.scale > 0) return zoom * pass_options_.scale;
    if (manifest.boxes && !manifest.fixed_scale) {
        return fitting_scale(*manifest.boxes, frame).value_or(zoom * manifest.scale);
    }
    return zoom * (finds_scale() ? 1 : manifest.scale);
}

bool Stream::finds_scale() const {
    return watching_ && model_.manifest().finds_scale && pass_options_.scale == 0 &&
           options_.gsd == 0;
}

Frame Stream::through_gpu(const Frame& frame) {
    if (frame.format != EDGECOUNT_NV12) return frame;
    if (!gpu_ || gpu_->size() != frame.size) {
        gpu_.reset();  // so that two are never held
        gpu_ = model_.engine().start_frames(frame.size);
    }
    if (!gpu_ && frame.is_on_gpu) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "only TensorRT takes a frame on the GPU, and ",
             model_.variant().backend, " is counting; give it in ordinary memory");
    }
    return gpu_ ? gpu_->take(frame) : frame;
}

void Stream::plan_for(const Frame& frame) {
    if (watching_ && first_size_.width == 0) first_size_ = frame.size;
    const double usual = snapped_scale(usual_scale(frame.size));
    if (std::exchange(size_, frame.size) != frame.size || !finds_scale()) finder_.reset();
    if (finds_scale() && !finder_) finder_.emplace(model_.manifest(), frame.size, usual);
    PassOptions options = pass_options_;
    options.scale = snapped_scale(usual * (finder_ ? finder_->factor() : 1));
    options.from_above = options_.gsd > 0;
    options.held = held() + CameraHealth::memory(frame.size);
    if (watching_) options.held += (flow_ ? 2 : 1) * Stillness::memory(frame.size, options.scale);
    plan_.emplace(*this, frame, options);
}

const edgecount_result& Stream::watch(const edgecount_frame& given) {
    if (!std::exchange(watching_, true)) plan_.reset();
    return take(given, options_.every_frame == 0);
}

const edgecount_result& Stream::take(const edgecount_frame& given, bool sparing) {
    const Frame frame = through_gpu(checked_frame(given));
    const double time = given.time;
    if (assumed_size_ && frame.size != *assumed_size_) {
        fail(EDGECOUNT_BAD_ZONES, "the frame is ", frame.size.width, "x", frame.size.height,
             ", and ", zones_.source, " was taken to be drawn on ", assumed_size_->width, "x",
             assumed_size_->height, "; give it an image_size");
    }
    const bool again = result_.skipped != 0 && time == given_at_;
    if (flow_ && again) flow_->skip(-1);
    if (flow_ && !again) clock_.check(time);
    const bool planned = plan_ && plan_->pass.fits(frame);
    const bool advances = time > std::exchange(given_at_, time);
    // The first frame of each 1 / `needed_` seconds is taken.
    if (sparing && planned && advances && needed_ < HUGE_VAL &&
        std::floor(time * needed_ + 1e-6) == std::floor(taken_at_ * needed_ + 1e-6)) {
        return skip();
    }
    taken_at_ = time;
    needed_ = HUGE_VAL;
    result_ = {};
    if (!planned) plan_for(frame);
    running_ = true;
    result_.zones_size_assumed = zones_.size || zones_.empty() ? 0 : 1;
    judge(frame, time);
    if (result_.gap == nullptr) {
        report_count(frame, time, sparing);
    } else {
        report_gap(frame.size, time);
    }
    result_.scale = plan_->options.scale;
    result_.gpu_fault = frame.gpu != nullptr ? frame.gpu->fault() : nullptr;
    if (!zones_.size && !zones_.empty()) assumed_size_ = frame.size;
    return result_;
}

const edgecount_result& Stream::skip() {
    if (flow_) flow_->skip(1);
    report_unknown_count();
    result_.crossing_count = result_.interval_count = result_.tiles = 0;
    result_.skipped = 1;
    result_.reused = 0;
    return result_;
}

void Stream::judge(const Frame& frame, double time) {
    const bool blind = options_.count_blind != 0;
    // A plain zone or a line may be meant as a part of the picture, wherever the camera points.
    const bool on_ground = zones_.has_spaces() || (flow_ && !zones_.ground.empty());
    const bool must_stay = movement_ && (!blind || on_ground);
    shift_ = Point{};
    roving_ = false;
    if (blind && !must_stay) return;
    const GreyRows grey = plan_->sampler.sample(frame);
    if (!blind) result_.gap = plan_->health.gap_reason(frame, grey, time, options_.frozen_after);
    if (result_.gap != nullptr || !must_stay) return;
    shift_ = movement_->find_shift(grey, frame.size, time);
    roving_ = movement_->is_roving();
    if (!shift_ || roving_ || (!zones_.zones.empty() && movement_->has_drifted())) {
        result_.fault = "camera moved";
    }
}

// The lines judge their own part of the picture alone, so no crossing depends on a zone.
bool Stream::count_if_changed(const Frame& frame, double time, const Box& area, bool sparing) {
    const bool may_reuse = std::exchange(counted_, false) && sparing;
    if (!may_reuse || (flow_ && !flow_->is_quiet())) plan_->of_lines.forget();
    const bool for_lines =
        flow_ && !(sparing && flow_->is_quiet() && plan_->of_lines.holds(frame, time, area));
    // One frame's slip, if it were repeated, would last long enough to be believed.
    const bool may_repeat = sparing && !for_lines && !bays_.is_in_doubt();
    if (!may_reuse || !may_repeat) plan_->of_zones.forget();
    const auto zones_hold = [&] {
        return (flow_ && zones_.zones.empty()) ||
               plan_->of_zones.holds(frame, time, around_zones(plan_->pass, plan_->options.scale));
    };
    if (may_repeat && zones_hold()) {
        counted_ = true;
        return false;
    }
    plan_->pass.focus(area);
    plan_->pass.count(frame);
    if (finder_ && (for_lines || !flow_) && finds_other_scale(frame, area)) {
        plan_for(frame);
        plan_->pass.focus(area);
        plan_->pass.count(frame);
        if (may_repeat) zones_hold();  // so that the next frame has one to be compared with
    }
    if (for_lines) flow_->look(plan_->pass.counts().all_objects(), area, plan_->options.scale);
    counted_ = true;
    return true;
}

bool Stream::finds_other_scale(const Frame& frame, const Box& area) {
    const double before = finder_->factor();
    if (finder_->follow(sizes_in(plan_->pass.counts(), area, {}))) {
        finder_->search([&](double factor) { return look(frame, factor); },
                        area.size() != frame.size);
    }
    return finder_->factor() != before;
}

// With lines, the scale must not depend on a zone.
Sizes Stream::sizes_in(const ZoneCounter& counts, const Box& area, Sizes sizes) const {
    const double threshold = model_.manifest().decoder->threshold;
    for (const edgecount_object& object : flow_ ? counts.all_objects() : counts.objects()) {
        if (object.score > threshold && area.holds(object.x, object.y))
            sizes.add(object, threshold);
    }
    if (!flow_ || (zones_.zones.empty() && area.size() == size_))
        sizes.count = counts.total().count;
    return sizes;
}

// A scale that cannot be tried, as for want of memory, has nothing to show for itself.
Sizes Stream::look(const Frame& frame, double factor) {
    PassOptions options = plan_->options;
    options.scale = snapped_scale(snapped_scale(usual_scale(frame.size)) * factor);
    options.held += plan_->pass.memory();
    options.scores.least = 0;
    options.reader = nullptr;
    try {
        Pass pass(model_, frame, flow_ ? Zones{} : zones_, options);
        Sizes detail;
        const ZoneCounter& counts = pass.count(frame, &detail);
        return sizes_in(counts, box_of(frame.size), detail);
    } catch (const Error& error) {
        // An inexact network's count must not follow the budget.
        if (error.status() == EDGECOUNT_BACKEND_FAILED || model_.manifest().tile != 0) throw;
        return {};
    }
}

void Stream::report_count(const Frame& frame, double time, bool sparing) {
    const Box area =
        flow_ && sparing ? flow_->area(frame.size, plan_->options.scale) : box_of(frame.size);
    const bool changed = count_if_changed(frame, time, area, sparing);
    const ZoneCounter& counts = plan_->pass.counts();
    const bool zones_moved = result_.fault != nullptr;
    const bool lines_lost = flow_ && !(shift_ && flow_->follow(*shift_, frame.size));
    if (lines_lost) {
        result_.fault = "camera moved";
        flow_->add_gap(frame.size, time, result_);
    } else if (flow_) {
        flow_->update(frame.size, time, roving_, result_);
    }
    const bool moved = zones_moved || lines_lost;
    std::vector<edgecount_zone>& zones =
        moved ? plan_->reports.unseen() : plan_->reports.of(counts);
    if (moved) {
        bays_.add_gap();
    } else {
        bays_.update(zones, time, options_.hold);
    }
    report_zones(zones);
    result_.count = counts.total().count;
    result_.class_counts = counts.total().classes.data();
    result_.objects = counts.objects().data();
    result_.object_count = counts.objects().size();
    // With zones, the total is of what lies in them.
    if (zones.empty() ? area.size() != frame.size : moved) report_unknown_count();
    result_.tiles = changed ? plan_->pass.tiles() : 0;
    result_.reused = changed ? 0 : 1;
    if (flow_) {
        needed_ = flow_->rate();
    } else if (zones_.has_spaces() && (moved || options_.hold > 0)) {
        needed_ = std::max(moved ? 0 : kFramesPerHold / options_.hold, kLeastRateForBays);
    }
}

void Stream::report_gap(Size frame, double time) {
    if (flow_) flow_->add_gap(frame, time, result_);
    bays_.add_gap();
    report_zones(plan_->reports.unseen());
    report_unknown_count();
}

void Stream::report_unknown_count() {
    result_.count = NAN;
    result_.class_counts = plan_->reports.unknown_classes();
    result_.object_count = 0;
}

void Stream::report_zones(const std::vector<edgecount_zone>& zones) {
    result_.zones = zones.data();
    result_.zone_count = zones.size();
    result_.spaces = spaces_of(zones);
    result_.since = bays_.since();
    result_.parked = plan_->reports.parked();
}

const edgecount_result& Stream::finish() {
    running_ = counted_ = false;
    needed_ = HUGE_VAL;
    result_ = {};
    clock_ = {};
    bays_.forget();
    if (plan_) plan_->health.forget();
    if (flow_) flow_->finish(result_);
    return result_;
}

size_t Stream::release() {
    plan_.reset();
    return held();
}

}  // namespace edgecount
