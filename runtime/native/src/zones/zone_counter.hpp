// A frame's counts and objects, and each zone's, reduced tile by tile.
#pragma once

#include <optional>
#include <vector>

#include "bundle/bundle.hpp"
#include "bundle/readout.hpp"
#include "edgecount.h"
#include "zones/bays.hpp"
#include "zones/region.hpp"
#include "zones/zones.hpp"

namespace edgecount {

// A frame's own size, and its size as the network sees it.
struct Geometry {
    Size original, scaled;
};

// A count and its classes' parts.
struct Sum {
    double count = 0;
    std::vector<double> classes;

    // Makes the classes add up to the count, which rounding or a negative density would spoil.
    void settle();
};

struct ScoreLimits {
    float least = 0;            // of an object that is listed, and where peaks are counted, counted
    std::optional<float> weak;  // every object above it is in `all_objects`, in a zone or not
};

// Serves every frame of one size, so a camera's zones are drawn only once.
class ZoneCounter {
  public:
    // Throws if drawing the zones would take more than `most_bytes`.
    ZoneCounter(const Manifest& manifest, Geometry geometry, const Zones& zones, ScoreLimits scores,
                size_t most_bytes, BayReader* reader = nullptr);

    // The box around the zones, or without any the whole image.
    [[nodiscard]] const Box& zones_box() const { return zones_box_; }
    // From now on, `all_objects` need only hold those in this part of the original.
    void focus(const Box& area);
    // The part of the image that must be looked at, and whether a tile has any of it.
    [[nodiscard]] Box extent() const;
    [[nodiscard]] bool needs(const Tile& tile) const;

    // The bytes that it takes with tiles of this shape.
    [[nodiscard]] size_t memory(Size tile) const;
    void allocate(Size tile);

    void start();
    // Before the tiles: an object of the near pass. If it is large, it replaces their parts of it.
    void add_near(const edgecount_object& object);
    void add_pixels(const Tile& tile, const Plane& rgb) { bays_.add_pixels(tile, rgb); }
    void add(const Tile& tile, const Maps& maps);
    // In place of maps: an object in the network's pixels.
    void add_found(edgecount_object object);
    void finish();

    [[nodiscard]] const Region& region() const { return union_; }
    [[nodiscard]] const Sum& total() const { return total_; }
    [[nodiscard]] const std::vector<Sum>& zones() const { return sums_; }
    // No zone is a bay if the model finds no positions.
    [[nodiscard]] BayState bay(size_t zone) const {
        return manifest_.decoder ? bays_.state(zone) : BayState::kNoBay;
    }
    // Each sorted by y and then x, so that the order does not show the tiling.
    [[nodiscard]] const std::vector<edgecount_object>& objects() const { return objects_; }
    [[nodiscard]] const std::vector<edgecount_object>& all_objects() const { return all_objects_; }

  private:
    void draw(const Zones& zones, size_t most_bytes, BayReader* reader);
    void draw_class_unions();
    [[nodiscard]] size_t most_peaks(Size area) const;
    [[nodiscard]] size_t most_shares(Size tile) const;
    void add_density(const Box& cells, const Box& window, const Maps& maps);
    void add_region(const Region& region, const Box& cells, size_t class_id, Sum& sum) const;
    void add_peak(const Tile& tile, const Maps& maps, int column, int row);
    void add_object(const edgecount_object& object, const Box& within);
    [[nodiscard]] size_t most_near() const;
    void keep(const edgecount_object& object, std::vector<edgecount_object>& list) const;
    [[nodiscard]] Box reach(const Box& box) const;
    [[nodiscard]] bool takes_faint_peaks() const {
        return !manifest_.counts_peaks && !bays_.reaches().empty();
    }

    const Manifest& manifest_;
    Geometry geometry_;
    Point pixel_size_;  // of the network's pixels, in pixels of the original
    std::optional<float> weak_score_;
    float min_score_;
    int margin_ = 0;  // how far an offset may carry an object out of its tile's core
    size_t most_objects_ = 0, most_claims_ = 0;
    std::vector<Region> regions_;
    Region union_;                      // or the whole image, without zones
    std::vector<ClassFilter> filters_;  // of the zones
    std::vector<Region> class_unions_;  // of those that count each class, where densities need it
    Box zones_box_, focus_;
    Bays bays_;

    std::vector<float> shares_;  // for each cell of a core, each class's part of its density
    Sum total_;
    std::vector<Sum> sums_;
    std::vector<edgecount_object> objects_, all_objects_, near_;
};

}  // namespace edgecount
