// Tiled inference over frames of one format and size, planned once within the memory budget.
#pragma once

#include <memory>
#include <vector>

#include "counting/model.hpp"
#include "images/frame.hpp"
#include "zones/zone_counter.hpp"

namespace edgecount {

struct PassOptions {
    double scale = 1;
    int tile = 0;     // the caller's choice of side, or 0
    size_t held = 0;  // bytes of the budget that are spoken for
    ScoreLimits scores;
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

    // The result is valid until the next call.
    ZoneCounter& count(const Frame& frame);

  private:
    void plan_near(const Frame& first, const PassOptions& options);
    [[nodiscard]] std::vector<Size> shapes(Size area, const PassOptions& options) const;
    [[nodiscard]] size_t memory(Size area, Size shape) const;  // beside the model's
    [[nodiscard]] Size choose_shape(Size area, const PassOptions& options) const;

    Model& model_;
    int format_;
    Geometry geometry_;
    ZoneCounter counts_;
    TileReader reader_;
    Size shape_;
    std::vector<Tile> tiles_;
    std::unique_ptr<Pass> near_;  // over the same frames, at a quarter of the scale
};

}  // namespace edgecount
