// A user's own detector, which takes one size of image and gives boxes. A frame that does not fit
// is sliced, and an object that several tiles see is counted once.
#pragma once

#include <vector>

#include "bundle/readout.hpp"
#include "zones/region.hpp"

namespace edgecount {

class Slicer {
  public:
    // For an image of this size as the network sees it, with boxes that score above `lowest`.
    Slicer(const Manifest& manifest, Size image, float lowest, size_t most_bytes);

    [[nodiscard]] size_t memory() const;
    [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
    // Where a tile's pixels lie in the network's input.
    [[nodiscard]] Box place_of(const Tile& tile) const;

    void start();
    void add(const Tile& tile, const Maps& maps);
    // Hands over each object once, in pixels of that image.
    template <class Take>
    void finish(Take take) const {
        for (const Slice& slice : slices_) {
            for (size_t index = slice.first; index < slice.stop; ++index) {
                if (const auto object = without_twins(slice, found_[index])) take(*object);
            }
        }
    }

  private:
    struct Found {
        Bounds box;  // of an oriented one, its upright hull
        float score;
        int class_id;
        size_t column;      // of the outputs
        bool lost = false;  // to a stronger one of its tile
        bool cut = false;   // it may go on beyond its tile
    };
    // One tile's part of `found_`.
    struct Slice {
        Box window;
        size_t first, stop;
    };

    void decode(const Maps& maps);
    void suppress(const Maps& maps);
    [[nodiscard]] std::optional<edgecount_object> without_twins(const Slice& slice,
                                                                const Found& own) const;

    const Boxes& readout_;
    Size image_;
    bool oriented_;
    float lowest_;
    std::vector<Tile> tiles_;
    std::vector<Slice> slices_;
    std::vector<Found> candidates_, found_;
};

// The scale at which a frame fits a detector's input, or nothing if it is to be sliced.
std::optional<double> fitting_scale(const Boxes& readout, Size frame);

}  // namespace edgecount
