#include "counting/pass.hpp"

#include <cmath>

#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

constexpr double kNearScale = 0.25;
constexpr int kLongestNearSide = 4096;  // of the original; a larger image is a map

// With a halo around it, and then outward to where tiles may start.
Box with_halo(const Box& box, const Grid& grid, Size image) {
    const auto down = [&](int edge) {
        return std::max(edge - grid.halo, 0) / grid.alignment * grid.alignment;
    };
    const Box grown{down(box.left), down(box.top), grid.padded(box.right + grid.halo),
                    grid.padded(box.bottom + grid.halo)};
    return grown.within({0, 0, image.width, image.height});
}

int side_of(const Model& model, const PassOptions& options) {
    return options.tile == 0 ? model.manifest().tile : options.tile;
}

double mebibytes(double bytes) { return std::ceil(bytes / kMiB); }

}  // namespace

Pass::Pass(Model& model, const Frame& first, const Zones& zones, const PassOptions& options)
    : model_(model),
      options_(options),
      format_(first.format),
      geometry_{first.size, scaled_size(first.size, options.scale)},
      // More than a quarter of the budget would squeeze the tiles.
      counts_(model.manifest(), geometry_, zones, options.scores,
              std::max(model.max_memory() / 4, 8 * kMiB), options.reader),
      reader_(first.format, geometry_.original, geometry_.scaled),
      area_(box_of(first.size)) {
    if (const std::optional<Boxes>& boxes = model.manifest().boxes) {
        slicer_.emplace(model.manifest(), geometry_.scaled,
                        options.scores.weak.value_or(boxes->threshold), model.max_memory() / 16);
    }
    if (model.companion() != nullptr && !options.from_above &&
        std::max(first.size.width, first.size.height) <= kLongestNearSide) {
        plan_near(first);
    }
    plan_tiles();
}

// It comes first, and leaves room for the smallest tiles of the full pass.
void Pass::plan_near(const Frame& first) {
    double least = INFINITY;
    for (const Size shape : shapes(geometry_.scaled)) {
        const auto own = static_cast<double>(memory(geometry_.scaled, shape));
        least = std::min(least, own + model_.memory_beside_companion(shape));
    }
    // If the engine takes no such tile, the full pass says so.
    const size_t held = options_.held + (std::isfinite(least) ? static_cast<size_t>(least) : 0);
    const ScoreLimits scores{INFINITY, model_.manifest().near_pass->threshold};
    near_ = std::make_unique<Pass>(
        *model_.companion(), first, Zones{},
        PassOptions{kNearScale * options_.scale, options_.tile, held, scores});
}

void Pass::plan_tiles() {
    const Grid& grid = model_.manifest().grid;
    const Box area = with_halo(counts_.extent(), grid, geometry_.scaled);
    shape_ = choose_shape(area.size());
    tiles_.clear();
    for (const Tile& tile : slicer_ ? slicer_->tiles() : grid.tiles(area, shape_)) {
        if (counts_.needs(tile) || (slicer_ && sees_into_needed(tile))) tiles_.push_back(tile);
    }
    counts_.allocate(shape_);
    model_.input(shape_);  // now, though the first frame may be a gap
}

bool Pass::sees_into_needed(const Tile& tile) const {
    return std::any_of(slicer_->tiles().begin(), slicer_->tiles().end(), [&](const Tile& other) {
        return !other.window().within(tile.window()).empty() && counts_.needs(other);
    });
}

void Pass::focus(const Box& area) {
    if (area == area_) return;
    area_ = {};  // in case it fails
    counts_.focus(area);
    plan_tiles();
    area_ = area;
}

std::vector<Size> Pass::shapes(Size area) const {
    if (slicer_) return {model_.manifest().boxes->input};
    const Grid& grid = model_.manifest().grid;
    const int side = side_of(model_, options_);
    if (side == 0) return grid.shapes_by_work(area);
    return {{grid.fit(area.width, side), grid.fit(area.height, side)}};
}

size_t Pass::memory(Size area, Size shape) const {
    const size_t own = TileReader::memory(geometry_.original, geometry_.scaled) +
                       counts_.memory(shape) + (near_ ? near_->memory() : 0);
    if (slicer_) return own + slicer_->memory();
    const Grid& grid = model_.manifest().grid;
    const Size tiles{grid.tiles_along(area.width, shape.width),
                     grid.tiles_along(area.height, shape.height)};
    return own + 3 * sizeof(Tile) * tiles.pixels();
}

size_t Pass::memory() const { return memory(shape_, shape_) + 3 * sizeof(Tile) * tiles_.size(); }

Size Pass::choose_shape(Size area) const {
    const int side = side_of(model_, options_);
    const auto limit = static_cast<double>(model_.max_memory());
    double least = INFINITY;
    for (const Size shape : shapes(area)) {
        const double cost =
            static_cast<double>(options_.held + memory(area, shape)) + model_.memory(shape);
        if (cost <= limit) return shape;
        least = std::min(least, cost);
    }
    fail(EDGECOUNT_OUT_OF_MEMORY, "the memory budget is too small",
         side == 0 ? "" : text(" for tiles of ", side, " px"), "; raise it by ",
         mebibytes(least - limit), " MiB or more");
}

const ZoneCounter& Pass::count(const Frame& frame, Sizes* detail) {
    counts_.start();
    if (slicer_) slicer_->start();
    if (near_) {
        for (const edgecount_object& object : near_->count(frame).all_objects()) {
            counts_.add_near(object);
        }
    }
    for (const Tile& tile : tiles_) count_tile(frame, tile, detail);
    if (slicer_) slicer_->finish([&](const edgecount_object& each) { counts_.add_found(each); });
    counts_.finish();
    return counts_;
}

void Pass::count_tile(const Frame& frame, const Tile& tile, Sizes* detail) {
    uint8_t* input = model_.input(shape_);
    const Box place = slicer_ ? slicer_->place_of(tile) : Box{};
    const Manifest& manifest = model_.manifest();
    const float threshold = manifest.decoder ? manifest.decoder->threshold : 0;
    const TileOrder order{geometry_.scaled,
                          tile.window(),
                          shape_,
                          {place.left, place.top},
                          manifest.boxes ? manifest.boxes->padding : uint8_t{0},
                          std::min(threshold, options_.scores.weak.value_or(threshold)),
                          detail != nullptr || options_.reader != nullptr};
    const bool has_run = frame.gpu != nullptr && frame.gpu->run(model_.engine(), order);
    if (!has_run) reader_.fill(frame, order.window, input, shape_, order.corner, order.padding);
    const size_t stride = 3 * static_cast<size_t>(shape_.width);
    const Plane rgb{
        input + static_cast<size_t>(place.top) * stride + 3 * static_cast<size_t>(place.left),
        stride};
    counts_.add_pixels(tile, rgb);
    if (detail != nullptr) detail->add_pixels(tile, rgb, geometry_.scaled.width, counts_.region());
    const Maps& maps = has_run ? model_.maps() : model_.run();
    if (slicer_) {
        slicer_->add(tile, maps);
    } else {
        counts_.add(tile, maps);
    }
}

}  // namespace edgecount
