#include "zones/zone_counter.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "system/error.hpp"

namespace edgecount {
namespace {

// In a zone and in the union, while they are drawn.
constexpr double kBytesPerRun = 6 * sizeof(Run);
constexpr double kCovered = 0.4;  // of a near object's width and height, on each side of its centre

// The cells that a box of pixels fills, wholly or in part.
Box cells_of(const Box& box, int stride) {
    return {box.left / stride, box.top / stride, divide_up(box.right, stride),
            divide_up(box.bottom, stride)};
}

void clear(Sum& sum) {
    sum.count = 0;
    std::fill(sum.classes.begin(), sum.classes.end(), 0);
}

void add_one(int class_id, Sum& sum) {
    sum.count += 1;
    sum.classes[static_cast<size_t>(class_id)] += 1;
}

void sort_by_place(std::vector<edgecount_object>& objects) {
    std::sort(objects.begin(), objects.end(), [](const auto& a, const auto& b) {
        return std::tie(a.y, a.x, a.score) < std::tie(b.y, b.x, b.score);
    });
}

// Zones that reach further than this share of a side were drawn on a larger image.
void check_fit(const std::vector<Zone>& zones, Size image, const std::string& source) {
    constexpr double kFarthest = 1.1;
    for (const Zone& zone : zones) {
        const Bounds box = bounds_of(zone.polygons);
        if (box.right > kFarthest * image.width || box.bottom > kFarthest * image.height) {
            fail(EDGECOUNT_BAD_ZONES, "the zones of ", source,
                 " reach well outside the frame; give it the image_size that they are for");
        }
    }
}

}  // namespace

void Sum::settle() {
    if (!std::isfinite(std::accumulate(classes.begin(), classes.end(), count))) refuse_output();
    count = std::max(count, 0.0);
    for (double& part : classes) part = std::max(part, 0.0);
    const double parts = std::accumulate(classes.begin(), classes.end(), 0.0);
    if (parts == 0 || parts == count) return;  // whole numbers stay whole
    for (double& part : classes) part = part / parts * count;
}

ZoneCounter::ZoneCounter(const Manifest& manifest, Geometry geometry, const Zones& zones,
                         ScoreLimits scores, size_t most_bytes, BayReader* reader)
    : manifest_(manifest),
      geometry_(geometry),
      pixel_size_{static_cast<double>(geometry.original.width) / geometry.scaled.width,
                  static_cast<double>(geometry.original.height) / geometry.scaled.height},
      weak_score_(scores.weak),
      min_score_(scores.least),
      total_{0, std::vector<double>(manifest.classes.size())},
      sums_(zones.zones.size(), total_) {
    if (manifest.has_output("offset")) margin_ = manifest.stride;
    const size_t candidates = manifest.boxes ? manifest.boxes->candidates : 0;
    most_objects_ = std::min(std::max(most_peaks(geometry.scaled), candidates),
                             most_bytes / 2 / sizeof(edgecount_object));
    draw(zones, most_bytes, reader);
    if (regions_.empty() || weak_score_) focus_ = box_of(geometry.scaled);
    for (const Box& box : bays_.reaches()) {
        const int around = 2 * (margin_ + manifest.stride);
        most_claims_ += most_peaks({box.size().width + around, box.size().height + around});
    }
}

// Without a spacing, two peaks are never within a radius of each other.
size_t ZoneCounter::most_peaks(Size area) const {
    if (!manifest_.decoder) return 0;
    const PeakDecoder& decoder = *manifest_.decoder;
    const int block = manifest_.stride * (decoder.spacing > 0 ? 1 : decoder.radius + 1);
    return Size{divide_up(area.width, block), divide_up(area.height, block)}.pixels();
}

// As many as the near pass can have peaks.
size_t ZoneCounter::most_near() const {
    const Size quarter{divide_up(geometry_.scaled.width, 4), divide_up(geometry_.scaled.height, 4)};
    return manifest_.near_pass ? std::min(most_peaks(quarter), most_objects_) : 0;
}

void ZoneCounter::draw(const Zones& zones, size_t most_bytes, BayReader* reader) {
    const Size image = geometry_.scaled;
    std::vector<Run> all;
    double runs = 0;
    std::vector<Zone> placed = zones.zones;
    for (Zone& zone : placed) {
        zone.polygons = stretched(zone.polygons, zones.stretch(geometry_.original, image));
        runs += most_runs(zone.polygons, image);
        if (runs * kBytesPerRun > static_cast<double>(most_bytes)) {
            fail(EDGECOUNT_OUT_OF_MEMORY, "the zones of ", zones.source,
                 " do not fit in the memory budget; raise it, or simplify them");
        }
        const Region& region =
            regions_.emplace_back(rasterise(zone.polygons, image), image, manifest_.stride);
        all.insert(all.end(), region.pixels().begin(), region.pixels().end());
        filters_.push_back(zone.classes);
    }
    if (regions_.empty()) {
        for (int row = 0; row < image.height; ++row) all.push_back({row, 0, image.width});
    } else if (all.empty()) {
        fail(EDGECOUNT_BAD_ZONES, "no zone of ", zones.source,
             " lies in the frame; give x and y in pixels");
    }
    if (zones.is_file && !zones.size) check_fit(placed, image, zones.source);
    union_ = Region(std::move(all), image, manifest_.stride);
    for (const Run& run : union_.pixels()) {
        zones_box_ = zones_box_.joined({run.start, run.row, run.stop, run.row + 1});
    }
    if (manifest_.decoder) bays_ = Bays(placed, image, reader);
    const auto chooses = [](const ClassFilter& filter) { return !filter.chosen.empty(); };
    if (!manifest_.counts_peaks && std::any_of(filters_.begin(), filters_.end(), chooses)) {
        draw_class_unions();
    }
}

void ZoneCounter::draw_class_unions() {
    for (size_t id = 0; id < manifest_.classes.size(); ++id) {
        std::vector<Run> runs;
        for (size_t zone = 0; zone < regions_.size(); ++zone) {
            const std::vector<Run>& own = regions_[zone].pixels();
            if (filters_[zone].counts(id)) runs.insert(runs.end(), own.begin(), own.end());
        }
        class_unions_.emplace_back(std::move(runs), geometry_.scaled, manifest_.stride);
    }
}

void ZoneCounter::focus(const Box& area) {
    focus_ = pixels_within({area.left / pixel_size_.x, area.top / pixel_size_.y,
                            area.right / pixel_size_.x, area.bottom / pixel_size_.y},
                           geometry_.scaled);
}

Box ZoneCounter::reach(const Box& box) const {
    const Box grown{box.left - margin_, box.top - margin_, box.right + margin_,
                    box.bottom + margin_};
    return grown.within({0, 0, geometry_.scaled.width, geometry_.scaled.height});
}

Box ZoneCounter::extent() const {
    // An inexact network's tiles must lie where they do without zones.
    if (manifest_.tile != 0) return box_of(geometry_.scaled);
    Box box = regions_.empty() ? focus_ : focus_.joined(zones_box_);
    for (const Box& bay : bays_.surroundings()) box = box.joined(bay);
    return reach(box);
}

bool ZoneCounter::needs(const Tile& tile) const {
    const Box near = reach(tile.core());
    const auto meets = [&](const Box& box) { return !box.within(near).empty(); };
    return meets(focus_) || (!regions_.empty() && union_.touches(near)) ||
           std::any_of(bays_.surroundings().begin(), bays_.surroundings().end(), meets);
}

size_t ZoneCounter::memory(Size tile) const {
    const size_t classes = manifest_.classes.size();
    const size_t objects = (weak_score_ ? 2 : 1) * most_objects_ + most_near();
    size_t bytes = union_.memory() + objects * sizeof(edgecount_object);
    for (const Region& region : regions_) bytes += region.memory() + classes * sizeof(double);
    for (const Region& region : class_unions_) bytes += region.memory();
    return bytes + bays_.memory(most_claims_) + most_shares(tile) * sizeof(float);
}

size_t ZoneCounter::most_shares(Size tile) const {
    const Size cells{tile.width / manifest_.stride, tile.height / manifest_.stride};
    return manifest_.counts_peaks ? 0 : cells.pixels() * manifest_.classes.size();
}

void ZoneCounter::allocate(Size tile) {
    shares_.resize(most_shares(tile));
    objects_.reserve(most_objects_);
    near_.reserve(most_near());
    bays_.allocate(most_claims_);
    if (weak_score_) all_objects_.reserve(most_objects_);
}

void ZoneCounter::start() {
    clear(total_);
    for (Sum& sum : sums_) clear(sum);
    objects_.clear();
    all_objects_.clear();
    near_.clear();
    bays_.start();
}

void ZoneCounter::add(const Tile& tile, const Maps& maps) {
    const Box window = cells_of(tile.window(), manifest_.stride);
    const Box cells = cells_of(tile.core(), manifest_.stride);
    if (!manifest_.counts_peaks) add_density(cells, window, maps);
    if (!manifest_.decoder) return;
    PeakDecoder lowest = *manifest_.decoder;
    if (takes_faint_peaks()) lowest.threshold *= Bays::kFaintScore;
    lowest.threshold = std::min(lowest.threshold, weak_score_.value_or(INFINITY));
    for (int row = cells.top - window.top; row < cells.bottom - window.top; ++row) {
        for (int column = cells.left - window.left; column < cells.right - window.left; ++column) {
            if (is_peak(maps, lowest, column, row)) add_peak(tile, maps, column, row);
        }
    }
}

void ZoneCounter::finish() {
    total_.settle();
    for (size_t zone = 0; zone < sums_.size(); ++zone) {
        sums_[zone].settle();
        if (manifest_.decoder) bays_.set_count(zone, sums_[zone].count);
    }
    bays_.assign();
    sort_by_place(objects_);
    sort_by_place(all_objects_);
}

void ZoneCounter::add_density(const Box& cells, const Box& window, const Maps& maps) {
    float* shares = shares_.data();
    for (int row = cells.top; row < cells.bottom; ++row) {
        for (int column = cells.left; column < cells.right; ++column, shares += maps.classes) {
            const size_t cell = maps.index(column - window.left, row - window.top);
            divide_by_class(maps, cell, maps.density[cell], shares);
        }
    }
    for (size_t id = 0; id < maps.classes; ++id) {
        add_region(class_unions_.empty() ? union_ : class_unions_[id], cells, id, total_);
        for (size_t zone = 0; zone < regions_.size(); ++zone) {
            if (filters_[zone].counts(id)) add_region(regions_[zone], cells, id, sums_[zone]);
        }
    }
}

void ZoneCounter::add_region(const Region& region, const Box& cells, size_t class_id,
                             Sum& sum) const {
    const size_t classes = sum.classes.size();
    for (const Run& run : region.cells(cells.top, cells.bottom)) {
        const Box part = Box{run.start, run.row, run.stop, run.row + 1}.within(cells);
        if (part.empty()) continue;
        const size_t first = Size{cells.size().width, part.top - cells.top}.pixels() +
                             static_cast<size_t>(part.left - cells.left);
        const size_t stop = first + part.size().pixels();
        double amount = 0;
        for (size_t cell = first; cell < stop; ++cell) amount += shares_[cell * classes + class_id];
        sum.classes[class_id] += amount * run.weight;
        sum.count += amount * run.weight;
    }
}

void ZoneCounter::add_peak(const Tile& tile, const Maps& maps, int column, int row) {
    edgecount_object object = object_at(maps, column, row);
    if (!std::isfinite(object.x + object.y)) refuse_output();
    // The last cell may hang over the edge, and its object must not.
    object.x = std::clamp((object.x * manifest_.stride + tile.x.start) * pixel_size_.x, 0.0,
                          geometry_.original.width - 0.5);
    object.y = std::clamp((object.y * manifest_.stride + tile.y.start) * pixel_size_.y, 0.0,
                          geometry_.original.height - 0.5);
    object.width *= pixel_size_.x;
    object.height *= pixel_size_.y;
    const auto covers = [&](const edgecount_object& near) {
        return std::abs(object.x - near.x) < kCovered * near.width &&
               std::abs(object.y - near.y) < kCovered * near.height;
    };
    if (std::none_of(near_.begin(), near_.end(), covers)) add_object(object, reach(tile.core()));
}

void ZoneCounter::add_found(edgecount_object object) {
    object.x *= pixel_size_.x;
    object.y *= pixel_size_.y;
    object.width *= pixel_size_.x;
    object.height *= pixel_size_.y;
    add_object(object, box_of(geometry_.scaled));
}

void ZoneCounter::add_near(const edgecount_object& object) {
    const Point size = Point{object.width, object.height} / pixel_size_;
    if (std::max(size.x, size.y) <= manifest_.near_pass->least_size) return;
    keep(object, near_);
    add_object(object, {0, 0, geometry_.scaled.width, geometry_.scaled.height});
}

void ZoneCounter::add_object(const edgecount_object& object, const Box& within) {
    if (weak_score_ && object.score > *weak_score_) keep(object, all_objects_);
    const bool listed = object.score >= min_score_;
    if (!listed && manifest_.counts_peaks) return;
    const Point centre = Point{object.x, object.y} / pixel_size_;
    const float threshold = manifest_.decoder->threshold;
    const bool faint = object.score <= threshold;
    const auto id = static_cast<size_t>(object.class_id);
    if (!faint || (takes_faint_peaks() && object.score > Bays::kFaintScore * threshold)) {
        bays_.add_vehicle(centre, Point{object.width, object.height} / pixel_size_, faint, id,
                          manifest_.classes[id].parks);
    }
    if (faint || !listed) return;

    const int x = std::clamp(static_cast<int>(centre.x), within.left, within.right - 1);
    const int y = std::clamp(static_cast<int>(centre.y), within.top, within.bottom - 1);
    if (!union_.holds(x, y)) return;
    // A peak belongs wholly to the zones that its object lies in, and that count its class.
    bool counted = regions_.empty();
    for (size_t zone = 0; zone < regions_.size(); ++zone) {
        if (!regions_[zone].holds(x, y) || !filters_[zone].counts(id)) continue;
        counted = true;
        if (manifest_.counts_peaks) add_one(object.class_id, sums_[zone]);
    }
    if (counted) keep(object, objects_);
    if (counted && manifest_.counts_peaks) add_one(object.class_id, total_);
}

void ZoneCounter::keep(const edgecount_object& object, std::vector<edgecount_object>& list) const {
    if (list.size() == most_objects_) {
        fail(EDGECOUNT_OUT_OF_MEMORY, "the frame has more than the ", most_objects_,
             " objects that fit in the memory budget; raise it");
    }
    list.push_back(object);
}

}  // namespace edgecount
