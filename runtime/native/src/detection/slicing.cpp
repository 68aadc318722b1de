#include "detection/slicing.hpp"

#include <tuple>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr float kFaintest = 0.05F;  // the score under which a box is of no use even to a tracker
constexpr int kNearEdge = 4;        // pixels; a box that ends so near its tile's edge may be cut
constexpr double kSameIou = 0.45;
constexpr double kPartOf = 0.7;  // of a cut box, which then is a piece of the box that it lies in

double area_of(const Bounds& box) {
    return std::max(box.right - box.left, 0.0) * std::max(box.bottom - box.top, 0.0);
}

template <class Other>
Bounds clipped(const Bounds& box, const Other& to) {
    return {std::max<double>(box.left, to.left), std::max<double>(box.top, to.top),
            std::min<double>(box.right, to.right), std::min<double>(box.bottom, to.bottom)};
}

double iou(const Bounds& a, const Bounds& b) {
    const double shared = area_of(clipped(a, b));
    return shared / std::max(area_of(a) + area_of(b) - shared, 1e-9);
}

// An oriented box's area, as a mean and a covariance.
struct Gaussian {
    double x, y, xx, yy, xy;

    [[nodiscard]] double determinant() const { return std::max(xx * yy - xy * xy, 1e-12); }
};

Gaussian gaussian_of(const float* column, size_t step) {
    const double along = std::pow(column[2 * step], 2) / 12;
    const double across = std::pow(column[3 * step], 2) / 12;
    const double cos = std::cos(double{column[4 * step]}), sin = std::sin(double{column[4 * step]});
    return {column[0], column[step], along * cos * cos + across * sin * sin,
            along * sin * sin + across * cos * cos, (along - across) * cos * sin};
}

// One less the Hellinger distance (Llerena et al., 2021).
double prob_iou(const Gaussian& a, const Gaussian& b) {
    const Gaussian both{a.x - b.x, a.y - b.y, (a.xx + b.xx) / 2, (a.yy + b.yy) / 2,
                        (a.xy + b.xy) / 2};
    const auto [x, y, xx, yy, xy] = both;
    const double apart = (yy * x * x + xx * y * y - 2 * xy * x * y) / both.determinant();
    const double unlike = both.determinant() / std::sqrt(a.determinant() * b.determinant());
    return 1 - std::sqrt(1 - std::exp(-std::max(apart / 8 + std::log(unlike) / 2, 0.0)));
}

}  // namespace

std::optional<double> fitting_scale(const Boxes& readout, Size frame) {
    const double factor = std::min(1.0 * readout.input.width / frame.width,
                                   1.0 * readout.input.height / frame.height);
    if (factor >= 1) return 1;
    if (std::max(frame.width, frame.height) > readout.shrinks_up_to) return std::nullopt;
    return std::min(factor, 0.979);  // nearer to 1, it would not be resized
}

Slicer::Slicer(const Manifest& manifest, Size image, float lowest, size_t most_bytes)
    : readout_(*manifest.boxes),
      image_(image),
      oriented_(manifest.outputs[0].channels == 5),
      lowest_(std::max(lowest, kFaintest)) {
    const auto spans = [&](int length, int side) {
        if (length <= side) return std::vector<Span>{{0, length, 0, length}};
        return manifest.grid.spans(length, manifest.grid.fit(length, side));
    };
    for (const Span& y : spans(image.height, readout_.input.height)) {
        for (const Span& x : spans(image.width, readout_.input.width)) tiles_.push_back({x, y});
    }
    // A box under the threshold may be outranked by a fainter one that is whole.
    if (tiles_.size() > 1 && lowest < readout_.threshold) lowest_ = kFaintest;
    slices_.reserve(tiles_.size());
    candidates_.reserve(readout_.candidates);
    found_.reserve(std::min(tiles_.size() * readout_.candidates, most_bytes / sizeof(Found)));
}

size_t Slicer::memory() const {
    return (candidates_.capacity() + found_.capacity()) * sizeof(Found) +
           tiles_.size() * (3 * sizeof(Tile) + sizeof(Slice));
}

Box Slicer::place_of(const Tile& tile) const {
    const Size size = tile.window().within({0, 0, image_.width, image_.height}).size();
    const int left = readout_.centred ? std::max(readout_.input.width - image_.width, 0) / 2 : 0;
    const int top = readout_.centred ? std::max(readout_.input.height - image_.height, 0) / 2 : 0;
    return {left, top, left + size.width, top + size.height};
}

void Slicer::start() {
    slices_.clear();
    found_.clear();
}

void Slicer::add(const Tile& tile, const Maps& maps) {
    decode(maps);
    suppress(maps);
    const Box place = place_of(tile), window = tile.window();
    const int right = window.left - place.left, down = window.top - place.top;
    const size_t first = found_.size();
    for (Found each : candidates_) {
        const Bounds held = clipped(each.box, place);
        if (each.lost || area_of(held) == 0) continue;
        each.box = {held.left + right, held.top + down, held.right + right, held.bottom + down};
        each.cut = (window.left > 0 && each.box.left < window.left + kNearEdge) ||
                   (window.top > 0 && each.box.top < window.top + kNearEdge) ||
                   (window.right < image_.width && each.box.right > window.right - kNearEdge) ||
                   (window.bottom < image_.height && each.box.bottom > window.bottom - kNearEdge);
        if (found_.size() == found_.capacity()) {
            fail(EDGECOUNT_OUT_OF_MEMORY,
                 "the frame has more boxes than fit in the memory budget; raise it");
        }
        found_.push_back(each);
    }
    slices_.push_back({window, first, found_.size()});
}

// The strongest first.
void Slicer::decode(const Maps& maps) {
    const size_t step = readout_.candidates;
    candidates_.clear();
    for (size_t column = 0; column < step; ++column) {
        const float* scores = maps.scores + column;
        size_t best = 0;
        for (size_t id = 1; id < maps.classes; ++id) {
            if (scores[id * step] > scores[best * step]) best = id;
        }
        if (scores[best * step] <= lowest_) continue;
        const float* box = maps.boxes + column;
        const float angle = oriented_ ? box[4 * step] : 0;
        const float cos = std::abs(std::cos(angle)), sin = std::abs(std::sin(angle));
        const float across = (box[2 * step] * cos + box[3 * step] * sin) / 2;
        const float down = (box[2 * step] * sin + box[3 * step] * cos) / 2;
        if (std::isnan(scores[best * step])) refuse_output();
        if (!std::isfinite(box[0] + box[step] + across + down)) continue;
        candidates_.push_back(
            {{box[0] - across, box[step] - down, box[0] + across, box[step] + down},
             scores[best * step],
             static_cast<int>(best),
             column});
    }
    std::sort(candidates_.begin(), candidates_.end(), [](const Found& a, const Found& b) {
        return std::tie(b.score, a.column) < std::tie(a.score, b.column);
    });
}

// Greedy NMS. Oriented detectors' makers let a box that is gone suppress others too.
void Slicer::suppress(const Maps& maps) {
    const auto shape = [&](const Found& each) {
        return gaussian_of(maps.boxes + each.column, readout_.candidates);
    };
    for (auto one = candidates_.begin(); one != candidates_.end(); ++one) {
        if (one->lost && !oriented_) continue;
        const Gaussian own = oriented_ ? shape(*one) : Gaussian{};
        for (auto other = one + 1; other != candidates_.end(); ++other) {
            if (other->lost) continue;
            const double most =
                one->class_id == other->class_id ? readout_.same_class_iou : readout_.iou;
            other->lost =
                (oriented_ ? prob_iou(own, shape(*other)) : iou(one->box, other->box)) > most;
        }
    }
}

// Nothing if another tile has a better box of it. An object that no tile sees whole becomes the
// union of its pieces.
std::optional<edgecount_object> Slicer::without_twins(const Slice& slice, const Found& own) const {
    const auto tier = [&](const Found& each) {
        return (each.score > readout_.threshold ? 2 : 0) + (each.cut ? 0 : 1);
    };
    const auto rank = [&](const Found& each, const Box& window) {
        const double merit = each.cut ? area_of(each.box) : std::min(each.score, 1.0F);
        return std::tuple(tier(each), merit, -window.left, -window.top);
    };
    Bounds box = own.box;
    for (const Slice& other : slices_) {
        const Box shared = slice.window.within(other.window);
        const Bounds ours = clipped(own.box, shared);
        if (&other == &slice || area_of(ours) == 0) continue;
        for (size_t index = other.first; index < other.stop; ++index) {
            const Found& twin = found_[index];
            const double inside = area_of(clipped(own.box, twin.box));
            if (!(iou(ours, clipped(twin.box, shared)) > kSameIou ||
                  (own.cut && inside > kPartOf * area_of(own.box)) ||
                  (twin.cut && inside > kPartOf * area_of(twin.box)))) {
                continue;
            }
            if (rank(twin, other.window) > rank(own, slice.window)) return std::nullopt;
            if (own.cut && tier(twin) == tier(own)) box = box.joined(twin.box);
        }
    }
    // INT8's correction may take a score a little over 1.
    return edgecount_object{(box.left + box.right) / 2, (box.top + box.bottom) / 2,
                            box.right - box.left,       box.bottom - box.top,
                            std::min(own.score, 1.0F),  own.class_id};
}

}  // namespace edgecount
