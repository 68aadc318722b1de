#include "analytics/flow.hpp"

#include <utility>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr double kLongestBlink = 0.5;  // seconds of gap that tracks outlive
constexpr size_t kPartsOfBudget = 32;  // of which the tracks get one
constexpr size_t kFewestTracks = 1000;

// Beside the line counter's, and the paths for speeds.
size_t bytes_per_track(size_t classes) {
    return Tracker::bytes_per_track(classes) + Vehicles::bytes_per_track() +
           sizeof(edgecount_object);
}

size_t most_tracks(size_t classes, size_t max_memory) {
    const size_t each = bytes_per_track(classes) + LineCounter::bytes_per_track();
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

Flow::Flow(const Manifest& manifest, const Zones& zones, size_t max_memory)
    : zones_(zones),
      classes_(manifest.classes.size()),
      most_tracks_(most_tracks(classes_, max_memory)),
      tracker_(manifest.decoder->threshold, classes_, most_tracks_),
      counter_(stretched(zones.lines, {1, 1}), long_classes(manifest), most_tracks_),
      intervals_(zones.lines.size(), classes_),
      vehicles_(most_tracks_),
      usual_size_(manifest.usual_size) {
    std::vector<Polygon> all;
    for (const Line& line : zones.lines) {
        all.push_back({line.points});
        lines_.push_back({line.name.c_str(), line.forward.c_str(), line.backward.c_str(), 0, 0});
    }
    around_lines_ = bounds_of(all);
    objects_.reserve(most_tracks_);
    crossings_.reserve(counter_.most_settled());
    details_.reserve(counter_.most_settled());
}

size_t Flow::memory() const {
    return most_tracks_ * bytes_per_track(classes_) + counter_.memory() + intervals_.memory() +
           paths_.memory() + crossings_.capacity() * (sizeof(crossings_[0]) + sizeof(details_[0]));
}

void Flow::set_options(double interval, double gsd) {
    intervals_.set_length(interval);
    gsd_ = gsd;
    first_size_ = size_ = {};
    if (measures_speeds()) paths_.allocate(most_tracks_);
}

// One box around all the lines, so that a vehicle keeps its track from one to the next.
Box Flow::area(Size frame, double scale) const {
    const double margin = approaches_.margin(scale);
    const Point by = zones_.stretch(frame, frame);
    const Point one = Point{around_lines_.left, around_lines_.top} * by + shift_;
    const Point other = Point{around_lines_.right, around_lines_.bottom} * by + shift_;
    const Box box = pixels_within({one.x - margin, std::min(one.y, other.y) - margin,
                                   other.x + margin, std::max(one.y, other.y) + margin},
                                  frame);
    return box.empty() ? box_of(frame) : box;
}

void Flow::look(const std::vector<edgecount_object>& objects, const Box& area, double scale) {
    quiet_ = false;
    objects_.clear();
    for (edgecount_object object : objects) {
        if (!area.holds(object.x, object.y)) continue;
        if (objects_.size() == most_tracks_) refuse_crowd();
        object.width = object.width > 0 ? object.width : usual_size_ / scale;
        object.height = object.height > 0 ? object.height : usual_size_ / scale;
        object.x -= shift_.x;
        object.y -= shift_.y;
        objects_.push_back(object);
    }
}

bool Flow::follow(Point shift, Size frame) {
    for (edgecount_object& object : objects_) {
        object.x += shift_.x - shift.x;
        object.y += shift_.y - shift.y;
    }
    shift_ = shift;
    const Point by = zones_.stretch(frame, frame), corner{1.0 * frame.width, 1.0 * frame.height};
    const auto inside = [&](Point point) {
        return Point{std::clamp(point.x, 0.0, corner.x), std::clamp(point.y, 0.0, corner.y)};
    };
    return std::all_of(zones_.lines.begin(), zones_.lines.end(), [&](const Line& line) {
        Point middle = shift;
        for (const Point point : line.points) {
            middle = middle + inside(point * by) * (1 / static_cast<double>(line.points.size()));
        }
        return length(inside(middle) - middle) < 1e-6;
    });
}

void Flow::update(Size frame, double time, bool roving, edgecount_result& result) {
    begin(frame, time);
    if (std::exchange(updating_, true)) {  // the last frame was refused halfway
        end_tracks();
        in_gap_ = true;
    }
    const bool after_gap = in_gap_;
    roving_ = roving;
    const auto left = static_cast<int>(-shift_.x), top = static_cast<int>(-shift_.y);
    const Box view{left, top, left + frame.width, top + frame.height};
    const std::vector<Track>& tracks = tracker_.update(objects_, view, time);
    // After a gap every track may be new, through no fault of the rate.
    const double step = time - counted_at_;
    const bool paused = !after_gap && step > kLongestStep;
    if (!after_gap && !paused) frame_rate_.update(tracks, counter_, time, step);
    const bool too_few = paused || frame_rate_.too_low();
    if (too_few && result.fault == nullptr) result.fault = "too few frames";
    approaches_.update(tracks, counter_, time, measures_speeds());
    quiet_ = std::none_of(tracks.begin(), tracks.end(),
                          [](const Track& track) { return track.speed() > kMoving; });
    if (measures_speeds() && !roving) paths_.add(tracks, time, view);
    vehicles_.update(tracks, time, tracker_);
    counter_.update(tracks, frames_ + static_cast<uint64_t>(skipped_), time, crossings_);
    reach(time, !after_gap && !too_few && !roving);
    period_ = after_gap ? 0 : step_;
    counted_at_ = time;
    in_gap_ = updating_ = false;
    report(result);
}

void Flow::add_gap(Size frame, double time, edgecount_result& result) {
    begin(frame, time);
    reach(time, false);
    period_ = 0;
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
    frames_ += static_cast<uint64_t>(std::exchange(skipped_, 0));
    in_gap_ = true;
    frame_rate_ = {};
    report(result);
}

void Flow::place_on(Size frame) {
    counter_.move_lines(lines_on(zones_, frame));
    end_tracks();  // they are in pixels of another size
    if (first_size_.width == 0) first_size_ = frame;
    if (!zones_.ground.empty()) {
        projection_ = zones_.projection_on(frame);
    } else if (gsd_ > 0) {  // from far above
        const double zoom =
            same_shape(frame, first_size_) ? 1.0 * frame.width / first_size_.width : 1;
        projection_ = {{{zoom / gsd_, 0, 0, 0}, {0, -zoom / gsd_, 0, 0}, {0, 0, 0, 1}}};
    }
    size_ = frame;
}

void Flow::begin(Size frame, double time) {
    forget_reported();
    if (frame != size_) place_on(frame);
    if (time_ && time < *time_) {  // the clock was set back, so the intervals start afresh
        end_tracks();
        intervals_.close_all();
        time_.reset();
        in_gap_ = true;
    }
}

void Flow::reach(double time, bool sees) {
    intervals_.reach(time, sees ? std::optional(counted_at_) : std::nullopt);
    const int64_t frames = 1 + std::exchange(skipped_, 0);
    if (time_ && time > *time_) step_ = (time - *time_) / static_cast<double>(frames);
    frames_ += static_cast<uint64_t>(frames);
    time_ = time;
    sees_ = sees;
}

void Flow::end_tracks() {
    tracker_.reset();
    counter_.finish(crossings_);
    add_up();
    vehicles_.reset();
}

void Flow::add_up() {
    while (details_.size() < crossings_.size()) {
        const auto next = crossings_.begin() + static_cast<std::ptrdiff_t>(details_.size());
        const edgecount_crossing& crossing = *next;
        if (!zones_.lines[crossing.line].classes.counts(static_cast<size_t>(crossing.class_id))) {
            crossings_.erase(next);
            continue;
        }
        const uint64_t id = ++reported_crossings_;
        const double speed =
            measures_speeds() ? paths_.speed(crossing.track, crossing.time, projection_) : NAN;
        details_.push_back({id, vehicles_.name(crossing, id), speed});
        edgecount_line& line = lines_[crossing.line];
        ++(crossing.direction > 0 ? line.forward : line.backward);
        if (!roving_) intervals_.add(crossing, speed);  // it may well be a parked car
    }
}

void Flow::forget_reported() {
    if (!std::exchange(reported_, false)) return;
    crossings_.clear();
    details_.clear();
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
    result.details = details_.data();
    result.intervals = intervals_.closed().data();
    result.interval_count = intervals_.closed().size();
}

}  // namespace edgecount
