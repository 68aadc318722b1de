#include "tally.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "error.hpp"

namespace edgecount {
namespace {

// In a zone and in the union, while they are drawn.
constexpr double kBytesPerRun = 6 * sizeof(Run);

// The cells that a box of pixels fills, wholly or in part.
Box cells_of(const Box& box, int stride) {
    return {box.left / stride, box.top / stride, divide_up(box.right, stride),
            divide_up(box.bottom, stride)};
}

void clear(Sum& sum) {
    sum.count = 0;
    std::fill(sum.classes.begin(), sum.classes.end(), 0);
}

void add_shares(const float* shares, Sum& sum) {
    sum.count += 1;
    for (size_t id = 0; id < sum.classes.size(); ++id) sum.classes[id] += shares[id];
}

void sort_by_place(std::vector<edgecount_object>& objects) {
    std::sort(objects.begin(), objects.end(), [](const auto& a, const auto& b) {
        return std::tie(a.y, a.x, a.score) < std::tie(b.y, b.x, b.score);
    });
}

[[noreturn]] void refuse_output() {
    fail(EDGECOUNT_BAD_BUNDLE, "the model's output is not finite; export it again");
}

}  // namespace

void Sum::settle() {
    if (!std::isfinite(std::accumulate(classes.begin(), classes.end(), count))) refuse_output();
    count = std::max(count, 0.0);
    for (double& part : classes) part = std::max(part, 0.0);
    const double parts = std::accumulate(classes.begin(), classes.end(), 0.0);
    if (parts == 0) return;
    for (double& part : classes) part = part / parts * count;
}

Tally::Tally(const Manifest& manifest, Geometry geometry, const Zones& zones,
             std::optional<float> weak_score, size_t most_bytes)
    : manifest_(manifest),
      geometry_(geometry),
      pixel_size_{static_cast<double>(geometry.original.width) / geometry.scaled.width,
                  static_cast<double>(geometry.original.height) / geometry.scaled.height},
      weak_score_(weak_score),
      total_{0, std::vector<double>(manifest.classes.size())},
      sums_(zones.zones.size(), total_) {
    if (manifest.has_output("offset")) margin_ = manifest.stride;
    most_objects_ =
        std::min(most_peaks(geometry.scaled), most_bytes / 2 / sizeof(edgecount_object));
    draw(zones, most_bytes);
    for (const Box& box : bays_.reaches()) {
        const int around = 2 * (margin_ + manifest.stride);
        most_claims_ += most_peaks({box.size().width + around, box.size().height + around});
    }
}

// Two peaks are never within a radius of each other.
size_t Tally::most_peaks(Size area) const {
    if (!manifest_.locator) return 0;
    const int block = manifest_.stride * (manifest_.locator->radius + 1);
    return Size{divide_up(area.width, block), divide_up(area.height, block)}.pixels();
}

void Tally::draw(const Zones& zones, size_t most_bytes) {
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
    }
    if (regions_.empty()) {
        for (int row = 0; row < image.height; ++row) all.push_back({row, 0, image.width});
    } else if (all.empty()) {
        fail(EDGECOUNT_BAD_ZONES, "no zone of ", zones.source,
             " lies in the frame; give x and y in pixels");
    }
    union_ = Region(std::move(all), image, manifest_.stride);
    if (manifest_.locator) bays_ = Bays(placed, image);
}

Box Tally::reach(const Box& box) const {
    const Box grown{box.left - margin_, box.top - margin_, box.right + margin_,
                    box.bottom + margin_};
    return grown.within({0, 0, geometry_.scaled.width, geometry_.scaled.height});
}

Box Tally::extent() const {
    const Size image = geometry_.scaled;
    if (sees_everything()) return {0, 0, image.width, image.height};
    Box box{image.width, union_.pixels().front().row, 0, union_.pixels().back().row + 1};
    for (const Run& run : union_.pixels()) {
        box.left = std::min(box.left, run.start);
        box.right = std::max(box.right, run.stop);
    }
    for (const Box& bay : bays_.reaches()) {
        box = {std::min(box.left, bay.left), std::min(box.top, bay.top),
               std::max(box.right, bay.right), std::max(box.bottom, bay.bottom)};
    }
    return reach(box);
}

bool Tally::needs(const Tile& tile) const {
    const Box near = reach(tile.core());
    return sees_everything() || union_.touches(near) ||
           std::any_of(bays_.reaches().begin(), bays_.reaches().end(),
                       [&](const Box& bay) { return !bay.within(near).empty(); });
}

size_t Tally::memory(Size tile) const {
    const size_t classes = manifest_.classes.size();
    size_t bytes =
        union_.memory() + (weak_score_ ? 2 : 1) * most_objects_ * sizeof(edgecount_object);
    for (const Region& region : regions_) bytes += region.memory() + classes * sizeof(double);
    const Size cells{tile.width / manifest_.stride, tile.height / manifest_.stride};
    return bytes + Bays::memory(most_claims_) + cells.pixels() * classes * sizeof(float);
}

void Tally::allocate(Size tile) {
    const Size cells{tile.width / manifest_.stride, tile.height / manifest_.stride};
    shares_.resize(cells.pixels() * manifest_.classes.size());
    objects_.reserve(most_objects_);
    bays_.allocate(most_claims_);
    if (weak_score_) all_objects_.reserve(most_objects_);
}

void Tally::start() {
    clear(total_);
    for (Sum& sum : sums_) clear(sum);
    objects_.clear();
    all_objects_.clear();
    bays_.start();
}

void Tally::add(const Tile& tile, const Maps& maps) {
    const Box window = cells_of(tile.window(), manifest_.stride);
    const Box cells = cells_of(tile.core(), manifest_.stride);
    if (!manifest_.counts_peaks) add_density(cells, window, maps);
    if (!manifest_.locator) return;
    Locator lowest = *manifest_.locator;
    if (takes_faint_peaks()) lowest.threshold *= Bays::kFaintScore;
    lowest.threshold = std::min(lowest.threshold, weak_score_.value_or(INFINITY));
    for (int row = cells.top - window.top; row < cells.bottom - window.top; ++row) {
        for (int column = cells.left - window.left; column < cells.right - window.left; ++column) {
            if (is_peak(maps, lowest, column, row)) add_object(tile, maps, column, row);
        }
    }
}

void Tally::finish() {
    total_.settle();
    for (size_t zone = 0; zone < sums_.size(); ++zone) {
        sums_[zone].settle();
        if (manifest_.locator) bays_.set_count(zone, sums_[zone].count);
    }
    bays_.assign();
    sort_by_place(objects_);
    sort_by_place(all_objects_);
}

void Tally::drop_objects_below(double score) {
    const auto weak = [&](const edgecount_object& object) { return object.score < score; };
    objects_.erase(std::remove_if(objects_.begin(), objects_.end(), weak), objects_.end());
}

void Tally::add_density(const Box& cells, const Box& window, const Maps& maps) {
    float* shares = shares_.data();
    for (int row = cells.top; row < cells.bottom; ++row) {
        for (int column = cells.left; column < cells.right; ++column, shares += maps.classes) {
            const size_t cell = maps.index(column - window.left, row - window.top);
            divide_by_class(maps, cell, maps.density[cell], shares);
        }
    }
    add_region(union_, cells, total_);
    for (size_t zone = 0; zone < regions_.size(); ++zone)
        add_region(regions_[zone], cells, sums_[zone]);
}

void Tally::add_region(const Region& region, const Box& cells, Sum& sum) const {
    const size_t classes = sum.classes.size();
    for (const Run& run : region.cells(cells.top, cells.bottom)) {
        const Box part = Box{run.start, run.row, run.stop, run.row + 1}.within(cells);
        if (part.empty()) continue;
        const size_t first = Size{cells.size().width, part.top - cells.top}.pixels() +
                             static_cast<size_t>(part.left - cells.left);
        const size_t stop = first + part.size().pixels();
        for (size_t id = 0; id < classes; ++id) {
            double amount = 0;
            for (size_t cell = first; cell < stop; ++cell) amount += shares_[cell * classes + id];
            sum.classes[id] += amount * run.weight;
            sum.count += amount * run.weight;
        }
    }
}

void Tally::add_object(const Tile& tile, const Maps& maps, int column, int row) {
    edgecount_object object = object_at(maps, column, row);
    if (!std::isfinite(object.x + object.y)) refuse_output();
    // The last cell may hang over the edge, and its object must not.
    object.x = std::clamp((object.x * manifest_.stride + tile.x.start) * pixel_size_.x, 0.0,
                          geometry_.original.width - 0.5);
    object.y = std::clamp((object.y * manifest_.stride + tile.y.start) * pixel_size_.y, 0.0,
                          geometry_.original.height - 0.5);
    object.width *= pixel_size_.x;
    object.height *= pixel_size_.y;
    if (weak_score_ && object.score > *weak_score_) keep(object, all_objects_);
    const Point centre = Point{object.x, object.y} / pixel_size_;
    const float threshold = manifest_.locator->threshold;
    const bool faint = object.score <= threshold;
    if (!faint || (takes_faint_peaks() && object.score > Bays::kFaintScore * threshold)) {
        bays_.add_vehicle(centre, object.height / pixel_size_.y, faint);
    }
    if (faint) return;

    const Box near = reach(tile.core());
    const int x = std::clamp(static_cast<int>(centre.x), near.left, near.right - 1);
    const int y = std::clamp(static_cast<int>(centre.y), near.top, near.bottom - 1);
    if (!union_.holds(x, y)) return;
    keep(object, objects_);
    if (!manifest_.counts_peaks) return;
    // A peak belongs wholly to the zones that its object lies in.
    divide_by_class(maps, maps.index(column, row), 1, shares_.data());
    add_shares(shares_.data(), total_);
    for (size_t zone = 0; zone < regions_.size(); ++zone) {
        if (regions_[zone].holds(x, y)) add_shares(shares_.data(), sums_[zone]);
    }
}

void Tally::keep(const edgecount_object& object, std::vector<edgecount_object>& list) const {
    if (list.size() == most_objects_) {
        fail(EDGECOUNT_OUT_OF_MEMORY, "the frame has more than the ", most_objects_,
             " objects that fit in the memory budget; raise it");
    }
    list.push_back(object);
}

}  // namespace edgecount
