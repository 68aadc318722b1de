#include "analytics/flow.hpp"

#include <utility>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr double kLongestBlink = 0.5;  // seconds of gap that tracks outlive
constexpr size_t kPartsOfBudget = 32;  // of which the tracks get one
constexpr size_t kFewestTracks = 1000;

size_t most_tracks(size_t classes, size_t max_memory) {
    const size_t each = Tracker::bytes_per_track(classes) + LineCounter::bytes_per_track();
    return std::clamp(max_memory / kPartsOfBudget / each, kFewestTracks, 256 * kFewestTracks);
}

std::vector<bool> long_classes(const Manifest& manifest) {
    std::vector<bool> is_long;
    is_long.reserve(manifest.classes.size());
    for (const ObjectClass& row : manifest.classes) is_long.push_back(row.is_long);
    return is_long;
}

LineCounter::Lines stretched(const std::vector<Line>& lines, Point by) {
    LineCounter::Lines placed;
    for (const Line& line : lines) {
        for (Point& point : placed.emplace_back(line.points)) point = point * by;
    }
    return placed;
}

LineCounter::Lines lines_on(const Zones& zones, Size frame) {
    LineCounter::Lines lines = stretched(zones.lines, zones.stretch(frame, frame));
    for (size_t index = 0; index < lines.size(); ++index) {
        const Bounds box = bounds_of({{lines[index]}});
        if (box.right > 0 && box.bottom > 0 && box.left < frame.width && box.top < frame.height) {
            continue;
        }
        fail(EDGECOUNT_BAD_ZONES, "the line '", zones.lines[index].name, "' of ", zones.source,
             " lies outside the frame; move it, or give the file an image_size");
    }
    return lines;
}

}  // namespace

Flow::Flow(const Manifest& manifest, const Zones& zones, double scale, size_t max_memory)
    : zones_(zones),
      classes_(manifest.classes.size()),
      most_tracks_(most_tracks(classes_, max_memory)),
      tracker_(manifest.decoder->threshold, classes_, manifest.usual_size / scale, most_tracks_),
      counter_(stretched(zones.lines, {1, 1}), long_classes(manifest), most_tracks_),
      intervals_(zones.lines.size(), classes_) {
    for (const Line& line : zones.lines) {
        lines_.push_back({line.name.c_str(), line.forward.c_str(), line.backward.c_str(), 0, 0});
    }
    crossings_.reserve(counter_.most_settled());
}

size_t Flow::memory() const {
    return most_tracks_ * Tracker::bytes_per_track(classes_) + counter_.memory() +
           intervals_.memory() + crossings_.capacity() * sizeof(edgecount_crossing);
}

void Flow::update(const std::vector<edgecount_object>& objects, Size frame, double time,
                  edgecount_result& result) {
    begin(frame, time);
    if (std::exchange(updating_, true)) {  // the last frame was refused halfway
        end_tracks();
        in_gap_ = true;
    }
    const bool after_gap = in_gap_;
    const std::vector<Track>& tracks = tracker_.update(objects, frame, time);
    // After a gap every track may be new, through no fault of the rate.
    const double step = time - counted_at_;
    const bool paused = !after_gap && step > kLongestStep;
    if (!after_gap && !paused) frame_rate_.update(tracks, counter_, time, step);
    if (result.fault == nullptr && (paused || frame_rate_.too_low()))
        result.fault = "too few frames";
    counter_.update(tracks, frames_, time, crossings_);
    reach(time, !after_gap && result.fault == nullptr);
    ++frames_;
    counted_at_ = time;
    in_gap_ = updating_ = false;
    report(result);
}

void Flow::add_gap(Size frame, double time, edgecount_result& result) {
    begin(frame, time);
    reach(time, false);
    ++frames_;
    in_gap_ = true;
    if (time - counted_at_ > kLongestBlink) end_tracks();
    report(result);
}

void Flow::finish(edgecount_result& result) {
    forget_reported();
    end_tracks();
    if (time_) intervals_.cut(*time_, step_, sees_);
    intervals_.close_all();
    time_.reset();
    step_ = 0;
    in_gap_ = true;
    frame_rate_ = {};
    report(result);
}

void Flow::begin(Size frame, double time) {
    forget_reported();
    if (frame != size_) {
        counter_.move_lines(lines_on(zones_, frame));
        end_tracks();  // they are in pixels of another size
        size_ = frame;
    }
    if (time_ && time < *time_) {  // the clock was set back, so the intervals start afresh
        end_tracks();
        intervals_.close_all();
        time_.reset();
        in_gap_ = true;
    }
}

void Flow::reach(double time, bool sees) {
    intervals_.reach(time, sees ? std::optional(counted_at_) : std::nullopt);
    if (time_ && time > *time_) step_ = time - *time_;
    time_ = time;
    sees_ = sees;
}

void Flow::end_tracks() {
    tracker_.reset();
    counter_.finish(crossings_);
    add_up();
}

void Flow::add_up() {
    for (; added_up_ < crossings_.size(); ++added_up_) {
        const edgecount_crossing& crossing = crossings_[added_up_];
        edgecount_line& line = lines_[crossing.line];
        ++(crossing.direction > 0 ? line.forward : line.backward);
        intervals_.add(crossing);
    }
}

void Flow::forget_reported() {
    if (!std::exchange(reported_, false)) return;
    crossings_.clear();
    added_up_ = 0;
    intervals_.forget_closed();
}

// An interval waits for the crossings that may yet be reported in it.
void Flow::report(edgecount_result& result) {
    add_up();
    if (time_) intervals_.close(std::min(counter_.earliest(), *time_));
    reported_ = true;
    result.lines = lines_.data();
    result.line_count = lines_.size();
    result.crossings = crossings_.data();
    result.crossing_count = crossings_.size();
    result.intervals = intervals_.closed().data();
    result.interval_count = intervals_.closed().size();
}

}  // namespace edgecount
