#include "detection/auto_scale.hpp"

#include <numeric>

namespace edgecount {
namespace {

// Sizes, as multiples of the median that the model learnt.
constexpr double kSmall = 0.55, kLarge = 1.7, kPlainlyLarge = 2.6;
constexpr double kSmallIsUnder = 1.25;     // times the least size that it learnt
constexpr double kLeastPlainlyLarge = 80;  // pixels
constexpr double kShrunk = 1.0 / 3, kMostShrunk = 1.0 / 9, kEnlarged = 2;
constexpr double kShortestSide = 64;  // pixels that a shrunk image must keep
constexpr double kCoarseFirstPixels = 2.4e6;
constexpr double kSoft = 0.11, kVerySoft = 0.065;  // sharpness; cameras give 0.14 and more
// An object's weight runs from 0 at the model's threshold to 1 at a score of 1.
constexpr double kOneObject = 0.35, kSeveral = 1, kMany = 3;
constexpr double kLeastClarity = 0.13, kSureClarity = 0.4;  // the weight for each one of the count
// Times as much weight, which another scale needs to win; and the share of it that may be lost.
constexpr double kWinning = 1.3, kWinningOfFew = 1.8, kMostLost = 1.0 / 3, kMostLostOfFew = 0.1;
constexpr double kLeastKept = 0.25;  // of the weight, when a soft image is shrunk
constexpr double kFewestToEnlarge = 3, kShareToEnlarge = 0.7;
constexpr double kKept = 1 - 1.0 / 200;  // of the evidence, from one frame to the next
constexpr double kFramesPerLook = 30;    // for each frame's worth of work
constexpr double kMostPatience = 32;

// How many bins begin under this size.
size_t bins_under(double size, size_t most) {
    const double bins = size > 1 ? std::ceil(16 * std::log2(size)) : 0;
    return static_cast<size_t>(std::min(bins, static_cast<double>(most)));
}

}  // namespace

void Sizes::add(const edgecount_object& object, double threshold) {
    const size_t bins = bins_under(std::sqrt(object.width * object.height), weights.size());
    const double weight = (object.score - threshold) / (1 - threshold);
    weights[std::max<size_t>(bins, 1) - 1] += weight;
    total += weight;
    ++count;
}

// The rows are those of the whole image, so that the result does not show the tiling.
void Sizes::add_pixels(const Tile& tile, const Plane& rgb, int width, const Region& region) {
    constexpr int row_step = 32, lag = 8;
    const int stop = std::min(tile.x.core_stop, std::min(tile.x.stop, width) - lag);
    for (int y = round_up(tile.y.core_start, row_step); y < tile.y.core_stop; y += row_step) {
        const uint8_t* row = rgb.data + static_cast<size_t>(y - tile.y.start) * rgb.stride;
        const auto green = [&](int x) { return row[3 * (x - tile.x.start) + 1]; };
        for (int x = std::max(tile.x.core_start, tile.x.start + lag); x < stop; ++x) {
            if (!region.holds(x, y)) continue;
            fine += std::pow(green(x - 2) + green(x + 2) - 2 * green(x), 2);
            coarse += std::pow(green(x - lag) + green(x + lag) - 2 * green(x), 2);
        }
    }
}

double Sizes::under(double size) const {
    return std::accumulate(weights.data(), weights.data() + bins_under(size, weights.size()), 0.0);
}

bool Sizes::are_clear(double least) const {
    return total >= std::max(least, kLeastClarity * count);
}

ScaleFinder::ScaleFinder(const Manifest& manifest, Size frame, double usual_scale)
    : usual_(manifest.usual_size / usual_scale),
      small_(std::min(kSmall * usual_, kSmallIsUnder * manifest.least_size / usual_scale)),
      least_factor_(0.999 * std::max(kMostShrunk, kShortestSide / usual_scale /
                                                      std::min(frame.width, frame.height))),
      coarse_first_(static_cast<double>(frame.pixels()) * usual_scale * usual_scale >
                    kCoarseFirstPixels) {}

bool ScaleFinder::follow(const Sizes& frame) {
    if (!recent_) return true;
    for (size_t bin = 0; bin < frame.weights.size(); ++bin) {
        recent_->weights[bin] = kKept * recent_->weights[bin] + frame.weights[bin];
    }
    recent_->count = kKept * recent_->count + frame.count;
    recent_->total = kKept * recent_->total + frame.total;
    most_seen_ = std::max(most_seen_, recent_->total);
    return --frames_to_wait_ <= 0 && !is_settled(*recent_);
}

void ScaleFinder::search(const Look& look, bool in_part) {
    look_ = &look;
    looked_.clear();
    const double found = best_factor();
    const Sizes& sizes = at(found);
    double work = 0;  // in frames at the factor that was in use
    for (const auto& each : looked_) {
        if (each.first != factor_ || in_part) work += std::pow(each.first / factor_, 2);
    }
    frames_to_wait_ = kFramesPerLook * (1 + work) * patience_;
    // An empty road says nothing against the scale at which its last cars were seen.
    const bool telling = sizes.total >= kOneObject;
    // Each look has the engine prepared again, so a scale that is borne out is left for longer.
    if (telling) patience_ = found == factor_ ? std::min(2 * patience_, kMostPatience) : 1;
    if (!recent_ || (found != factor_ && telling)) {
        factor_ = found;
        recent_ = sizes;
    }
    if (telling) most_seen_ = recent_->total;
}

const Sizes& ScaleFinder::at(double factor) {
    if (looked_.count(factor) == 0) looked_.emplace(factor, (*look_)(factor));
    return looked_.at(factor);
}

double ScaleFinder::best_factor() {
    double factor = 1;
    // Many objects, and hardly any near the least size that a small copy can show.
    const double bound = std::max(kPlainlyLarge * usual_, kLeastPlainlyLarge);
    if (coarse_first_ && least_factor_ <= kShrunk && at(kShrunk).are_clear(kMany) &&
        at(kShrunk).over(bound) >= 0.95 * at(kShrunk).total) {
        factor = kShrunk;
    } else if (are_small(at(1)) && at(1).sharpness() >= kSoft) {
        return at(kEnlarged).are_clear(std::max(kSeveral, kWinning * at(1).total)) ? kEnlarged : 1;
    }
    while (true) {
        std::optional<double> coarser = sharper(factor);
        if (!coarser) coarser = farther(factor);
        if (!coarser) return factor;
        factor = *coarser;
    }
}

// The factor that undoes an enlargement, unless the model is sure of its objects anyway.
std::optional<double> ScaleFinder::sharper(double factor) {
    const Sizes& fine = at(factor);
    const bool sure = fine.total >= std::max(kSeveral, kSureClarity * fine.count);
    std::optional<double> found;
    if (fine.sharpness() >= kSoft || (sure && factor <= factor_)) return found;
    for (const double coarser : {factor / 2, factor * kShrunk}) {
        if (coarser < least_factor_ || (found && fine.sharpness() >= kVerySoft)) break;
        // Shrinking must not cost small objects that were only out of focus.
        const Sizes& coarse = at(coarser);
        if (fine.are_clear(kMany) && coarse.total < kLeastKept * fine.total) break;
        if (coarse.total >= kSeveral && coarse.under(small_ / coarser) >= coarse.total / 2) break;
        found = coarser;
    }
    return found;
}

// The factor for objects that are too large at this one, if it makes them clearer and loses few.
std::optional<double> ScaleFinder::farther(double factor) {
    const Sizes& fine = at(factor);
    const double coarser = factor * kShrunk, usual = usual_ / factor;
    if (coarser < least_factor_ || suit(fine, factor)) return std::nullopt;
    const Sizes& coarse = at(coarser);
    const bool few = coarse.total < kMany;
    const double winning = (few ? kWinningOfFew : kWinning) * fine.total;
    // One or two may be false. A true one shows at both scales, and nothing else is there.
    const bool doubtful =
        coarse.total < kSeveral && (fine.count < coarse.count / 4 || fine.count > coarse.count);
    if (coarse.total < std::max({kOneObject, winning, kLeastClarity / 2 * coarse.count}) ||
        doubtful || coarse.over(kPlainlyLarge * usual) < 0.75 * coarse.total ||
        fine.under(kLarge * usual) > (few ? kMostLostOfFew : kMostLost) * coarse.total) {
        return std::nullopt;
    }
    return coarser;
}

bool ScaleFinder::suit(const Sizes& sizes, double factor) const {
    return sizes.are_clear(kSeveral) && sizes.over(kLarge * usual_ / factor) < sizes.total / 2;
}

// Well over half must be, since most views along a road have some distant vehicles.
bool ScaleFinder::are_small(const Sizes& sizes) const {
    return sizes.count >= kFewestToEnlarge && sizes.under(small_) > kShareToEnlarge * sizes.total;
}

// With some slack, so that sizes near a limit do not make the scale come and go.
bool ScaleFinder::is_settled(const Sizes& recent) const {
    if (recent.total < most_seen_ / 4) return false;  // they have gone, or the camera has zoomed
    if (factor_ == 1) return suit(recent, 1) && !are_small(recent);
    if (factor_ > 1) return recent.are_clear(kSeveral) && recent.under(small_) >= recent.total / 2;
    return recent.over(kLarge * usual_ / (3 * factor_)) >= recent.total / 2 &&
           suit(recent, factor_);
}

}  // namespace edgecount
