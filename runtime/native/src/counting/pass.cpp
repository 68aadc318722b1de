#include "counting/pass.hpp"

#include <cmath>

#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

// With a halo around it, and then outward to where tiles may start.
Box with_halo(const Box& box, const Grid& grid, Size image) {
    const auto down = [&](int edge) {
        return std::max(edge - grid.halo, 0) / grid.alignment * grid.alignment;
    };
    const Box grown{down(box.left), down(box.top), grid.padded(box.right + grid.halo),
                    grid.padded(box.bottom + grid.halo)};
    return grown.within({0, 0, image.width, image.height});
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
    const Grid& grid = model.manifest().grid;
    const Box area = with_halo(counts_.extent(), grid, geometry_.scaled);
    shape_ = choose_shape(area.size(), options);
    for (const Tile& tile : grid.tiles(area, shape_)) {
        if (counts_.needs(tile)) tiles_.push_back(tile);
    }
    counts_.allocate(shape_);
    model.input(shape_);  // now, though the first frame may be a gap
}

Size Pass::choose_shape(Size area, const PassOptions& options) const {
    const Grid& grid = model_.manifest().grid;
    const int side = options.tile == 0 ? model_.manifest().tile : options.tile;
    const std::vector<Size> shapes =
        side == 0 ? grid.shapes_by_work(area)
                  : std::vector<Size>{{grid.fit(area.width, side), grid.fit(area.height, side)}};
    const size_t held = options.held + TileReader::memory(geometry_.original, geometry_.scaled);
    const auto limit = static_cast<double>(model_.max_memory());
    double least = INFINITY;
    for (const Size shape : shapes) {
        const Size tiles{grid.tiles_along(area.width, shape.width),
                         grid.tiles_along(area.height, shape.height)};
        const size_t own = held + counts_.memory(shape) + 3 * sizeof(Tile) * tiles.pixels();
        const double cost = static_cast<double>(own) + model_.memory(shape);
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
    for (const Tile& tile : tiles_) {
        reader_.fill(frame, tile.window(), input);
        counts_.add(tile, model_.run());
    }
    counts_.finish();
    return counts_;
}

}  // namespace edgecount
