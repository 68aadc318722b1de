#include "analytics/movement.hpp"

#include <algorithm>

#include "system/median.hpp"

namespace edgecount {
namespace {

constexpr double kCheckEvery = 0.5;  // seconds
constexpr double kLasting = 1.0;     // traffic that fills the view soon stops matching
constexpr double kFading = 3;        // seconds of faint matches that are a change of light
constexpr Size kPart = PhaseCorrelator::kPatch;
constexpr Size kThumbnail{2 * kPart.width, 2 * kPart.height};
constexpr double kLeastShift = 0.5;  // less is noise, which must not add up over months
constexpr double kMostShift = 0.015 * kThumbnail.width;  // that a line may lie off its ground
constexpr double kMostDrift = 0.08 * kThumbnail.width;   // beyond it, the parts overlap too little
constexpr double kSure = 0.15;                           // the least strength of a match
constexpr double kPlainShare = 0.85;                     // of a view, within so few grey levels
constexpr size_t kPlainLevels = 7;
// Of the nine parts:
constexpr size_t kMiddlePart = 4;  // which a zoom leaves in place
constexpr int kMostParts = 6;      // a passing bus moves fewer
constexpr int kHalfTheParts = 5;
constexpr int kFewParts = 2;  // may match by chance, or lie on the axis of a turn or a zoom

bool is_near(const Match& match, Point shift) { return length(match.shift - shift) <= kMostShift; }

// The mean of `value` over the pixels that one of `count` equal parts of `length` covers.
template <class Value>
double mean_over(int part, int count, int length, Value value) {
    double sum = 0;
    for (int pixel = part * length / count; pixel * count < (part + 1) * length; ++pixel) {
        const int shared = std::min((pixel + 1) * count, (part + 1) * length) -
                           std::max(pixel * count, part * length);
        sum += shared * value(pixel);
    }
    return sum / length;
}

}  // namespace

MovementCheck::MovementCheck(bool follows) : thumbnail_(kThumbnail.pixels()), follows_(follows) {
    sure_.reserve(parts_.size());
    reference_.fill(Spectrum(kPart.pixels()));
    parts_ = reference_;
}

size_t MovementCheck::memory() { return 23 * kPart.pixels() * sizeof(Spectrum::value_type); }

std::optional<Point> MovementCheck::find_shift(const GreyRows& grey, Size frame, double time) {
    if (time < checked_) {  // a new stream, or a clock that was set back
        checked_ = -HUGE_VAL;
        first_at_ = time;
        displaced_since_ = fading_since_ = HUGE_VAL;
    }
    const GreyRows middle = grey.without_captions();
    shrink(middle);
    if (time >= checked_ + kCheckEvery || is_in_doubt()) {
        checked_ = time;
        for (size_t part = 0; part < parts_.size(); ++part) describe(part);
        if (has_reference_) {
            compare(time);
        } else {
            lookout_ = 0;
            first_at_ = time;
            adopt();
        }
    }
    if (is_roving()) return Point{};
    if (moved_ || displaced_since_ < HUGE_VAL) return std::nullopt;
    const double height = 1.0 * frame.height * middle.size.height / grey.size.height;
    return Point{std::rint(shift_.x / kThumbnail.width * frame.width),
                 std::rint(shift_.y / kThumbnail.height * height)};
}

bool MovementCheck::has_drifted() const { return length(shift_) > kMostShift; }

void MovementCheck::describe(size_t part) {
    const size_t corner = part / 3 * kThumbnail.pixels() / 4 + part % 3 * kPart.width / 2;
    correlator_.describe(&thumbnail_[corner], kThumbnail.width, parts_[part]);
}

// A plain view is no reference: all that shows in it is the traffic, which does move.
void MovementCheck::adopt() {
    std::array<int, 256 + kPlainLevels> alike{};
    for (const float level : thumbnail_) {
        for (size_t step = 0; step < kPlainLevels; ++step)
            ++alike[static_cast<size_t>(level) + step];
    }
    const int most = *std::max_element(alike.begin(), alike.end());
    has_reference_ = most <= kPlainShare * static_cast<double>(thumbnail_.size());
    reference_.swap(parts_);
    base_ = shift_;
    lookout_at_ = {};
    fading_since_ = HUGE_VAL;
    if (has_reference_) return;
    lookout_.reset();
    has_landmarks_ = false;
}

bool MovementCheck::is_in_doubt() {
    if (moved_) return false;
    if (displaced_since_ < HUGE_VAL) return true;
    if (!lookout_) return false;
    describe(*lookout_);
    const Match match = correlator_.match(reference_[*lookout_], parts_[*lookout_]);
    return !(length(match.shift - lookout_at_) <= kLeastShift);
}

void MovementCheck::shrink(const GreyRows& grey) {
    auto out = thumbnail_.begin();
    for (int y = 0; y < kThumbnail.height; ++y) {
        for (int x = 0; x < kThumbnail.width; ++x) {
            const double mean = mean_over(y, kThumbnail.height, grey.size.height, [&](int row) {
                const uint8_t* values = grey.row(row);
                return mean_over(x, kThumbnail.width, grey.size.width,
                                 [&](int column) { return values[column]; });
            });
            *out++ = static_cast<float>(std::rint(mean));
        }
    }
}

void MovementCheck::compare(double time) {
    Matches matches{};
    for (size_t part = 0; part < parts_.size(); ++part) {
        matches[part] = correlator_.match(reference_[part], parts_[part]);
    }
    if (follows_) follow(matches);
    int kept = 0, surely_kept = 0, shifted = 0;
    double best = 0;
    lookout_.reset();
    for (size_t part = 0; part < parts_.size(); ++part) {
        const Match& match = matches[part];
        const bool in_place = is_near(match, shift_ - base_);  // then even a faint match is telling
        if (in_place) ++kept;
        if (in_place && part != kMiddlePart && match.strength > best) {
            best = match.strength;
            lookout_ = part;
            lookout_at_ = match.shift;
        }
        if (match.strength > kSure) ++(in_place ? surely_kept : shifted);
    }
    if (moved_) {
        moved_ = kept < kHalfTheParts;
        displaced_since_ = HUGE_VAL;
    } else if (shifted >= kMostParts || (has_landmarks_ && kept <= kFewParts)) {
        displaced_since_ = std::min(displaced_since_, time);
        moved_ = time - displaced_since_ >= kLasting - 1e-6;
    } else {
        displaced_since_ = HUGE_VAL;
        const double seconds = time - first_at_;
        has_rested_ |= kept >= kHalfTheParts && seconds >= kCheckEvery - 1e-6 &&
                       length(shift_) <= kMostShift * seconds;
        // The light, or what is parked, has changed.
        const bool fading = surely_kept <= kFewParts && shifted == 0;
        fading_since_ = fading ? std::min(fading_since_, time) : HUGE_VAL;
        const bool faded = time - fading_since_ >= kFading - 1e-6;
        has_landmarks_ = kept >= kHalfTheParts || (has_landmarks_ && !faded);
        if (faded || !has_landmarks_) adopt();
    }
}

void MovementCheck::follow(const Matches& matches) {
    const auto usual = [&](double Point::*axis) {
        sure_.clear();
        for (const Match& match : matches) {
            if (match.strength > kSure) sure_.push_back(match.shift.*axis);
        }
        return sure_.empty() ? 0 : median(sure_);
    };
    const Point common{usual(&Point::x), usual(&Point::y)};
    const Point shift = length(common) > kLeastShift ? base_ + common : base_;
    int agree = 0, surely_agree = 0, stay = 0, only_stay = 0, at_base = 0;
    for (const Match& match : matches) {
        const bool agrees = is_near(match, common), stays = is_near(match, shift_ - base_);
        if (agrees) ++agree;
        if (agrees && match.strength > kSure) ++surely_agree;
        if (stays) ++stay;
        if (stays && !agrees) ++only_stay;
        if (is_near(match, {})) ++at_base;
    }
    // As many as bring a moved camera back may say where it now points.
    const bool agreed = agree >= (moved_ ? kHalfTheParts : kMostParts) && surely_agree > kFewParts;
    // A near vehicle may lead most parts, but leaves some of the ground in place.
    if (agreed && only_stay < kFewParts && length(shift) <= kMostDrift) {
        shift_ = shift;
    } else if (at_base > stay) {
        shift_ = base_;  // what it followed was a vehicle that filled the view
    }
}

}  // namespace edgecount
