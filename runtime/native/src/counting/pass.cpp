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
      format_(first.format),
      geometry_{first.size, scaled_size(first.size, options.scale)},
      // More than a quarter of the budget would squeeze the tiles.
      counts_(model.manifest(), geometry_, zones, options.scores,
              std::max(model.max_memory() / 4, 8 * kMiB)),
      reader_(first.format, geometry_.original, geometry_.scaled) {
    if (model.companion() != nullptr &&
        std::max(first.size.width, first.size.height) <= kLongestNearSide) {
        plan_near(first, options);
    }
    const Grid& grid = model.manifest().grid;
    const Box area = with_halo(counts_.extent(), grid, geometry_.scaled);
    shape_ = choose_shape(area.size(), options);
    for (const Tile& tile : grid.tiles(area, shape_)) {
        if (counts_.needs(tile)) tiles_.push_back(tile);
    }
    counts_.allocate(shape_);
    model.input(shape_);  // now, though the first frame may be a gap
}

// It comes first, and leaves room for the smallest tiles of the full pass.
void Pass::plan_near(const Frame& first, const PassOptions& options) {
    double least = INFINITY;
    for (const Size shape : shapes(geometry_.scaled, options)) {
        const auto own = static_cast<double>(memory(geometry_.scaled, shape));
        least = std::min(least, own + model_.memory_beside_companion(shape));
    }
    // If the engine takes no such tile, the full pass says so.
    const size_t held = options.held + (std::isfinite(least) ? static_cast<size_t>(least) : 0);
    const ScoreLimits scores{INFINITY, model_.manifest().near_pass->threshold};
    near_ =
        std::make_unique<Pass>(*model_.companion(), first, Zones{},
                               PassOptions{kNearScale * options.scale, options.tile, held, scores});
}

std::vector<Size> Pass::shapes(Size area, const PassOptions& options) const {
    const Grid& grid = model_.manifest().grid;
    const int side = side_of(model_, options);
    if (side == 0) return grid.shapes_by_work(area);
    return {{grid.fit(area.width, side), grid.fit(area.height, side)}};
}

size_t Pass::memory(Size area, Size shape) const {
    const Grid& grid = model_.manifest().grid;
    const Size tiles{grid.tiles_along(area.width, shape.width),
                     grid.tiles_along(area.height, shape.height)};
    return TileReader::memory(geometry_.original, geometry_.scaled) + counts_.memory(shape) +
           3 * sizeof(Tile) * tiles.pixels();
}

Size Pass::choose_shape(Size area, const PassOptions& options) const {
    const int side = side_of(model_, options);
    const size_t held =
        options.held + (near_ ? near_->memory(near_->geometry_.scaled, near_->shape_) : 0);
    const auto limit = static_cast<double>(model_.max_memory());
    double least = INFINITY;
    for (const Size shape : shapes(area, options)) {
        const double cost = static_cast<double>(held + memory(area, shape)) + model_.memory(shape);
        if (cost <= limit) return shape;
        least = std::min(least, cost);
    }
    fail(EDGECOUNT_OUT_OF_MEMORY, "the memory budget is too small",
         side == 0 ? "" : text(" for tiles of ", side, " px"), "; raise it by ",
         mebibytes(least - limit), " MiB or more");
}

ZoneCounter& Pass::count(const Frame& frame) {
    uint8_t* input = model_.input(shape_);
    counts_.start();
    if (near_) {
        for (const edgecount_object& object : near_->count(frame).all_objects()) {
            counts_.add_near(object);
        }
    }
    for (const Tile& tile : tiles_) {
        reader_.fill(frame, tile.window(), input);
        counts_.add(tile, model_.run());
    }
    counts_.finish();
    return counts_;
}

}  // namespace edgecount
