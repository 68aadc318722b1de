#include "analytics/health.hpp"

#include <cmath>
#include <numeric>

#include "images/damage.hpp"
#include "system/median.hpp"

namespace edgecount {
namespace {

constexpr int kCellsAcross = 80;  // of the thumbnail, whose averaging takes out sensor noise
constexpr int kSmallestCell = 4;
constexpr double kBlack = 32;             // the brightest mean that is called black
constexpr double kFaintestEdge = 1.5;     // grey levels
constexpr double kFaintestShare = 0.025;  // of the brightness, which vignetting and blur stay under

size_t most_cells(Size frame) {
    return GreySampler::sample_size(frame).pixels() / kSmallestCell / kSmallestCell;
}

// Neighbours differ by about that.
double noise_of(const GreyRows& grey) {
    double sum = 0;
    for (int y = 0; y < grey.size.height; y += 4) {
        sum +=
            mean_difference(grey.row(y), grey.row(y) + 1, static_cast<size_t>(grey.size.width - 1));
    }
    return sum / divide_up(grey.size.height, 4);
}

}  // namespace

CameraHealth::CameraHealth(Size frame) {
    cells_.reserve(most_cells(frame));
    edges_.reserve(most_cells(frame));
    last_.reserve(GreySampler::sample_size(frame).pixels());
}

// With the sample that it is given.
size_t CameraHealth::memory(Size frame) {
    return 2 * GreySampler::sample_size(frame).pixels() + 2 * sizeof(float) * most_cells(frame);
}

const char* CameraHealth::gap_reason(const Frame& frame, const GreyRows& grey, double time,
                                     double frozen_after) {
    if (is_garbled(frame, grey)) {
        return "the picture is garbled, as when a key frame is lost or damaged";
    }
    const GreyRows middle = grey.without_captions();
    if (std::min(grey.size.width, grey.size.height) >= kSmallestJudged) {
        if (const char* reason = blankness(middle)) return reason;
    }
    if (frozen_after == 0) return nullptr;
    const uint8_t* end = middle.row(middle.size.height);
    if (!std::equal(middle.values, end, last_.begin(), last_.end())) {
        last_.assign(middle.values, end);
        changed_ = time;
    }
    return time - changed_ >= frozen_after ? "the picture is frozen" : nullptr;
}

// Even a dark or misty scene has a few edges that stand out of its noise.
const char* CameraHealth::blankness(const GreyRows& grey) {
    const int side =
        std::min(std::max(grey.size.width / kCellsAcross, kSmallestCell), grey.size.height / 4);
    find_edges(average_cells(grey, side));
    const double strongest = *std::max_element(edges_.begin(), edges_.end());
    if (strongest > 80) return nullptr;
    const double brightness =
        std::accumulate(cells_.begin(), cells_.end(), 0.0) / static_cast<double>(cells_.size());
    const double noise = noise_of(grey);  // which a cell averages over its side
    const double floor = std::max({kFaintestEdge, kFaintestShare * brightness, 5 * noise / side});
    // Noise that a codec has blurred is as strong everywhere, and a scene's edges are not.
    const bool only_grain = strongest < 3 * floor && strongest < 7 * median(edges_);
    if (strongest > floor && !only_grain) return nullptr;
    if (brightness < kBlack) return "the picture is black";
    return noise > 20 ? "the picture is only noise" : "the picture is blank; is it covered?";
}

Size CameraHealth::average_cells(const GreyRows& grey, int side) {
    const Size cells{grey.size.width / side, grey.size.height / side};
    cells_.assign(cells.pixels(), 0);
    for (int y = 0; y < cells.height * side; ++y) {
        float* cell = &cells_[Size{cells.width, y / side}.pixels()];
        const uint8_t* values = grey.row(y);
        for (int column = 0; column < cells.width; ++column, values += side) {
            cell[column] += static_cast<float>(std::accumulate(values, values + side, 0));
        }
    }
    for (float& cell : cells_) cell /= static_cast<float>(side * side);
    return cells;
}

// How far each inner cell is from the mean of the nine around it.
void CameraHealth::find_edges(Size cells) {
    const auto width = static_cast<size_t>(cells.width);
    edges_.clear();
    for (size_t row = width; row + width < cells_.size(); row += width) {
        for (size_t at = row + 1; at + 1 < row + width; ++at) {
            float sum = 0;
            for (const size_t middle : {at - width, at, at + width}) {
                sum += cells_[middle - 1] + cells_[middle] + cells_[middle + 1];
            }
            edges_.push_back(std::abs(cells_[at] - sum / 9));
        }
    }
}

}  // namespace edgecount
