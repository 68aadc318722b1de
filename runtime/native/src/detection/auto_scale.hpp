// Finding a stream's scale from its detail, and from the objects that the model sees in it. Every
// factor is relative to the stream's default, and another wins only if it is plainly better.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "bundle/bundle.hpp"
#include "images/resize.hpp"
#include "zones/region.hpp"

namespace edgecount {

// The evidence for a scale. Sizes are in pixels of the original, and weak objects weigh little.
struct Sizes {
    std::array<double, 14 * size_t{16}> weights{};  // sixteen for each doubling
    double count = 0, total = 0;                    // of objects, and of their weights
    double fine = 0, coarse = 0;  // how much the brightness bends over 2 pixels, and over 8

    void add(const edgecount_object& object, double threshold);
    // Takes what `region` holds of a tile's core, in an image of this width.
    void add_pixels(const Tile& tile, const Plane& rgb, int width, const Region& region);

    [[nodiscard]] double sharpness() const { return coarse > 0 ? fine / coarse : 1; }
    [[nodiscard]] double under(double size) const;
    [[nodiscard]] double over(double size) const { return total - under(size); }
    [[nodiscard]] bool are_clear(double least) const;
};

class ScaleFinder {
  public:
    using Look = std::function<Sizes(double)>;  // counts the whole frame at a factor

    // For frames that the factor 1 resizes by `usual_scale`.
    ScaleFinder(const Manifest& manifest, Size frame, double usual_scale);

    [[nodiscard]] double factor() const { return factor_; }
    // Takes what a frame showed at that factor, and says whether it is time to search.
    bool follow(const Sizes& frame);
    // `in_part` says that the frame was not counted whole.
    void search(const Look& look, bool in_part);

  private:
    const Sizes& at(double factor);
    double best_factor();
    std::optional<double> sharper(double factor);
    std::optional<double> farther(double factor);
    [[nodiscard]] bool suit(const Sizes& sizes, double factor) const;
    [[nodiscard]] bool are_small(const Sizes& sizes) const;
    [[nodiscard]] bool is_settled(const Sizes& recent) const;

    double usual_, small_, least_factor_;
    bool coarse_first_;
    double factor_ = 1, most_seen_ = 0, frames_to_wait_ = 0, patience_ = 1;
    std::optional<Sizes> recent_;  // what the last frames showed at `factor_`
    // During a search:
    const Look* look_ = nullptr;
    std::map<double, Sizes> looked_;
};

}  // namespace edgecount
