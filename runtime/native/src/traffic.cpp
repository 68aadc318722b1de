#include "traffic.hpp"

#include "error.hpp"

namespace edgecount {
namespace {

constexpr float kWeakShare = 0.4F;  // of the model's threshold

float threshold_of(const Bundle& bundle, double min_score) {
    if (!bundle.manifest.locator) {
        fail(EDGECOUNT_BAD_ZONES, bundle.name, " finds no positions, so it cannot count ",
             "at lines; use a model that does, or zones alone");
    }
    return std::max(bundle.manifest.locator->threshold, static_cast<float>(min_score));
}

std::vector<bool> long_classes(const Manifest& manifest) {
    std::vector<bool> is_long;
    for (const std::string& name : manifest.classes)
        is_long.push_back(name == "truck" || name == "bus");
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

Traffic::Traffic(const Bundle& bundle, const Zones& zones, double scale, double min_score)
    : zones_(zones),
      threshold_(threshold_of(bundle, min_score)),
      tracker_(threshold_, bundle.manifest.classes.size(), bundle.manifest.usual_size / scale),
      counter_(stretched(zones.lines, {1, 1}), long_classes(bundle.manifest)) {
    for (const Line& line : zones.lines) {
        lines_.push_back({line.name.c_str(), line.forward.c_str(), line.backward.c_str(), 0, 0});
    }
    crossings_.reserve(counter_.most_settled());
}

float Traffic::weak_score() const { return kWeakShare * threshold_; }

size_t Traffic::memory() const {
    return tracker_.memory() + counter_.memory() +
           crossings_.capacity() * sizeof(edgecount_crossing);
}

void Traffic::update(const std::vector<edgecount_object>& objects, Size frame, double time,
                     edgecount_result& result) {
    crossings_.clear();
    if (frame != size_) {
        counter_.move_lines(lines_on(zones_, frame));
        counter_.finish(crossings_);  // the tracks are in pixels of another size
        tracker_.reset();
        size_ = frame;
    }
    counter_.update(tracker_.update(objects, time), frames_++, time, crossings_);
    report(result);
}

void Traffic::finish(edgecount_result& result) {
    crossings_.clear();
    counter_.finish(crossings_);
    tracker_.reset();
    report(result);
}

void Traffic::report(edgecount_result& result) {
    for (const edgecount_crossing& crossing : crossings_) {
        edgecount_line& line = lines_[crossing.line];
        ++(crossing.direction > 0 ? line.forward : line.backward);
    }
    result.lines = lines_.data();
    result.line_count = lines_.size();
    result.crossings = crossings_.data();
    result.crossing_count = crossings_.size();
}

}  // namespace edgecount
