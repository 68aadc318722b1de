#include "counting/stream.hpp"

#include <cmath>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr edgecount_stream_options kUsualStream{60, 5, 30, 0};
constexpr double kMostSeconds = 1e9;

PassOptions holding(PassOptions options, size_t bytes) {
    options.held += bytes;
    return options;
}

}  // namespace

Stream::Stream(Model& model, Zones zones, const PassOptions& options)
    : model_(model), zones_(std::move(zones)), pass_options_(options), bays_(zones_.zones.size()) {
    if (!zones_.lines.empty()) {
        flow_.emplace(model.manifest(), zones_, options.scale, model.max_memory());
        pass_options_.scores.weak = Flow::kWeakShare * model.manifest().decoder->threshold;
        pass_options_.held += flow_->memory();
    }
    if (!zones_.empty()) {
        movement_.emplace();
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
    options_ = {seconds("interval", options.interval, kUsualStream.interval, Intervals::kShortest),
                seconds("hold", options.hold, kUsualStream.hold, -1),
                seconds("frozen_after", options.frozen_after, kUsualStream.frozen_after, -1),
                options.count_blind};
    if (flow_) flow_->set_interval(options_.interval);
}

Stream::Plan::Plan(Stream& stream, const Frame& first)
    : pass(stream.model_, first, stream.zones_,
           holding(stream.pass_options_, CameraHealth::memory(first.size))),
      reports(stream.zones_, pass.geometry(), stream.model_.manifest().classes.size()),
      sampler(first.size),
      health(first.size) {}

const edgecount_result& Stream::count(const edgecount_frame& given) {
    const Frame frame = checked_frame(given);
    if (assumed_size_ && frame.size != *assumed_size_) {
        fail(EDGECOUNT_BAD_ZONES, "the frame is ", frame.size.width, "x", frame.size.height,
             ", and ", zones_.source, " was taken to be drawn on ", assumed_size_->width, "x",
             assumed_size_->height, "; give it an image_size");
    }
    if (flow_) clock_.check(given.time);
    if (!plan_ || !plan_->pass.fits(frame)) plan_.emplace(*this, frame);
    running_ = true;
    result_ = {};
    result_.scale = pass_options_.scale;
    result_.zones_size_assumed = zones_.size || zones_.empty() ? 0 : 1;
    judge(frame, given.time);
    if (result_.gap == nullptr) {
        report_count(frame, given.time);
    } else {
        report_gap(frame.size, given.time);
    }
    if (!zones_.size && !zones_.empty()) assumed_size_ = frame.size;
    return result_;
}

void Stream::judge(const Frame& frame, double time) {
    const bool blind = options_.count_blind != 0;
    // A plain zone may be meant as a part of the picture, wherever the camera points.
    const bool must_stay = movement_ && (!blind || flow_ || zones_.has_spaces());
    if (blind && !must_stay) return;
    const GreyRows grey = plan_->sampler.sample(frame);
    if (!blind) result_.gap = plan_->health.gap_reason(frame, grey, time, options_.frozen_after);
    if (result_.gap == nullptr && must_stay &&
        movement_->has_moved(grey.without_captions(), time)) {
        result_.fault = "camera moved";
    }
}

void Stream::report_count(const Frame& frame, double time) {
    const bool moved = result_.fault != nullptr;
    const ZoneCounter& counts = plan_->pass.count(frame);
    if (flow_ && moved) flow_->add_gap(frame.size, time, result_);  // its lines are on other ground
    if (flow_ && !moved) flow_->update(counts.all_objects(), frame.size, time, result_);
    std::vector<edgecount_zone>& zones =
        moved ? plan_->reports.unseen() : plan_->reports.of(counts);
    if (moved) {
        bays_.add_gap();
    } else {
        bays_.update(zones, time, options_.hold);
    }
    report_zones(zones);
    const bool known = !moved || zones.empty();  // with zones, the total is of what lies in them
    result_.count = known ? counts.total().count : NAN;
    result_.class_counts = known ? counts.total().classes.data() : plan_->reports.unknown_classes();
    result_.objects = counts.objects().data();
    result_.object_count = counts.objects().size();
    result_.tiles = plan_->pass.tiles();
}

void Stream::report_gap(Size frame, double time) {
    if (flow_) flow_->add_gap(frame, time, result_);
    bays_.add_gap();
    report_zones(plan_->reports.unseen());
    result_.count = NAN;
    result_.class_counts = plan_->reports.unknown_classes();
}

void Stream::report_zones(const std::vector<edgecount_zone>& zones) {
    result_.zones = zones.data();
    result_.zone_count = zones.size();
    result_.spaces = spaces_of(zones);
    result_.since = bays_.since();
}

const edgecount_result& Stream::finish() {
    running_ = false;
    result_ = {};
    clock_ = {};
    bays_.forget();
    if (plan_) plan_->health.forget();
    if (flow_) flow_->finish(result_);
    return result_;
}

size_t Stream::release() {
    plan_.reset();
    return pass_options_.held;
}

}  // namespace edgecount
