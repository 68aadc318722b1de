// Tiled inference over frames of one format and size, planned once within the memory budget.
#pragma once

#include <optional>
#include <vector>

#include "frame.hpp"
#include "model.hpp"
#include "tally.hpp"

namespace edgecount {

struct PassOptions {
    double scale = 1;
    int tile = 0;                     // the caller's choice of side
    size_t held = 0;                  // bytes of the budget that are spoken for
    std::optional<float> weak_score;  // as for a tally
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

    // The tally is valid until the next call.
    Tally& count(const Frame& frame);

  private:
    [[nodiscard]] Size choose_shape(Size area, const PassOptions& options) const;

    Model& model_;
    int format_;
    Geometry geometry_;
    Tally tally_;
    TileReader reader_;
    Size shape_;
    std::vector<Tile> tiles_;
};

}  // namespace edgecount
