// Tiled inference over frames of one format and size, planned once within the memory budget.
#pragma once

#include <memory>
#include <vector>

#include "counting/model.hpp"
#include "detection/auto_scale.hpp"
#include "detection/slicing.hpp"
#include "images/frame.hpp"
#include "zones/zone_counter.hpp"

namespace edgecount {

struct PassOptions {
    double scale = 1;
    int tile = 0;     // the caller's choice of side, or 0
    size_t held = 0;  // bytes of the budget that are spoken for
    ScoreLimits scores;
    BayReader* reader = nullptr;
    bool from_above = false;  // nothing is then near, and a shrunk roof would pass for a van
};

class Pass {
  public:
    // Planned for frames like `first`. The model must outlive it.
    Pass(Model& model, const Frame& first, const Zones& zones, const PassOptions& options);

    [[nodiscard]] bool fits(const Frame& frame) const {
        return frame.format == format_ && frame.size == geometry_.original;
    }
    [[nodiscard]] Geometry geometry() const { return geometry_; }
    [[nodiscard]] size_t tiles() const { return tiles_.size(); }

    [[nodiscard]] const ZoneCounter& counts() const { return counts_; }  // of the last frame
    [[nodiscard]] size_t memory() const;                                 // beside the model's

    // Plans again, if need be: beside the zones, only the objects in `area` are wanted.
    void focus(const Box& area);
    // The result is valid until the next call. `detail` is given the pixels.
    const ZoneCounter& count(const Frame& frame, Sizes* detail = nullptr);

  private:
    void plan_near(const Frame& first);
    void plan_tiles();
    void count_tile(const Frame& frame, const Tile& tile, Sizes* detail);
    [[nodiscard]] bool sees_into_needed(const Tile& tile) const;
    [[nodiscard]] std::vector<Size> shapes(Size area) const;
    [[nodiscard]] size_t memory(Size area, Size shape) const;
    [[nodiscard]] Size choose_shape(Size area) const;

    Model& model_;
    PassOptions options_;
    int format_;
    Geometry geometry_;
    ZoneCounter counts_;
    TileReader reader_;
    std::optional<Slicer> slicer_;  // for a user's detector
    Box area_;
    Size shape_;
    std::vector<Tile> tiles_;
    std::unique_ptr<Pass> near_;  // over the same frames, at a quarter of the scale
};

}  // namespace edgecount
