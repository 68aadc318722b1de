// Turns a bundle's outputs into objects for DeepStream's nvinfer, by the rules of edgecount's own
// runtime. The thresholds are nvinfer's `pre-cluster-threshold`, and the rest is in the settings.
#include <nvdsinfer_custom_impl.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "parser_settings.h"

namespace {

using Layers = std::vector<NvDsInferLayerInfo>;

struct Found {
    double x, y, width, height, angle;  // by its centre, in the network's pixels
    float score;
    unsigned class_id;
};

// An output, as channels of `cells` values. One that the network lacks has no values.
struct Map {
    const float* values = nullptr;
    int cells = 0, columns = 0;

    float at(int channel, int cell) const { return values[channel * cells + cell]; }

    unsigned best_channel(int cell) const {
        int best = 0;
        for (int channel = 1; values != nullptr && channel < kClasses; ++channel) {
            if (at(channel, cell) > at(best, cell)) best = channel;
        }
        return static_cast<unsigned>(best);
    }
};

// `channels` is 0 for one that the model does not have.
Map map_named(const Layers& layers, const std::string& name, int channels, int cells, int columns) {
    if (channels == 0) return {};
    for (const NvDsInferLayerInfo& layer : layers) {
        if (name == layer.layerName && layer.dataType == FLOAT &&
            layer.inferDims.numElements == static_cast<unsigned>(channels * cells)) {
            return {static_cast<const float*>(layer.buffer), cells, columns};
        }
    }
    throw std::runtime_error("the engine's " + name + " is not this parser's; run make again");
}

// ---- Our own networks: an object is a peak of the scores.

float score_or_zero(const Map& score, int column, int row) {
    const bool inside =
        column >= 0 && column < score.columns && row >= 0 && row < score.cells / score.columns;
    return inside ? score.values[row * score.columns + column] : 0;
}

double within(double value, double limit) { return std::max(-limit, std::min(value, limit)); }

// Whether a neighbour's centre is within the spacing of its size from the cell's, on both axes.
bool is_same_object(const Map& offset, const Map& log_size, int column, int row, int right,
                    int down) {
    const int columns = offset.columns, cell = row * columns + column;
    const int other = cell + down * columns + right;
    if (column + right < 0 || column + right >= columns || other < 0 || other >= offset.cells) {
        return false;
    }
    const auto is_close = [&](int axis, int step) {
        const double apart =
            within(offset.at(axis, other), 1.49) + step - within(offset.at(axis, cell), 1.49);
        return std::abs(apart) * kStride < kSpacing * std::exp(log_size.at(axis, other));
    };
    return is_close(0, right) && is_close(1, down);
}

// A tie goes to the first cell. With a spacing, only the cells of one object compete.
bool is_peak(const Map& score, const Map& offset, const Map& log_size, int column, int row) {
    const float own = score_or_zero(score, column, row);
    for (int down = -kRadius; down <= kRadius; ++down) {
        for (int right = -kRadius; right <= kRadius; ++right) {
            const float other = score_or_zero(score, column + right, row + down);
            if (!(down < 0 || (down == 0 && right < 0) ? other >= own : other > own)) continue;
            if (kSpacing == 0 || is_same_object(offset, log_size, column, row, right, down)) {
                return false;
            }
        }
    }
    return true;
}

// In cells, along one axis. Without offsets it is to the centre of mass of the nine scores.
double shift(const Map& score, const Map& offset, int axis, int column, int row) {
    if (offset.values != nullptr)
        return within(offset.at(axis, row * score.columns + column), 1.49);
    double mass = 0, moment = 0;
    for (int down = -1; down <= 1; ++down) {
        for (int right = -1; right <= 1; ++right) {
            const double weight = score_or_zero(score, column + right, row + down);
            mass += weight;
            moment += weight * (axis == 0 ? right : down);
        }
    }
    return within(moment / mass, 0.49);
}

// Of the pass that sees the picture `shrink` times smaller.
std::vector<Found> peaks(const Layers& layers, const std::string& prefix, int shrink, int columns,
                         int rows, float threshold) {
    const auto map = [&](const char* name, int channels) {
        return map_named(layers, prefix + name, channels, columns * rows, columns);
    };
    const Map score = map("score", 1), offset = map("offset", kOffsets);
    const Map log_size = map("log_size", kSizes), logits = map("class_logits", kLogits);
    const int step = kStride * shrink;
    std::vector<Found> found;
    for (int cell = 0; cell < score.cells; ++cell) {
        const int column = cell % columns, row = cell / columns;
        if (!std::isfinite(score.values[cell])) {
            throw std::runtime_error("the engine's scores are not finite; set network-mode=0");
        }
        if (!(score.values[cell] > threshold) || column * step >= kPictureWidth ||
            row * step >= kPictureHeight || !is_peak(score, offset, log_size, column, row)) {
            continue;
        }
        const auto middle = [&](int axis, int own, int length) {
            const double place = (own + 0.5 + shift(score, offset, axis, column, row)) * step;
            return std::max(0.0, std::min(place, length - 0.5));
        };
        const auto side = [&](int axis) {
            return shrink * (kSizes > 0 ? std::exp(log_size.at(axis, cell)) : kUsualSize);
        };
        found.push_back({middle(0, column, kPictureWidth), middle(1, row, kPictureHeight), side(0),
                         side(1), 0, score.values[cell], logits.best_channel(cell)});
    }
    return found;
}

// A large object of the near pass takes the place of the parts of it that the full pass found.
std::vector<Found> our_objects(const Layers& layers, float threshold) {
    std::vector<Found> found = peaks(layers, "", 1, kColumns, kRows, threshold), large;
    if (kNearColumns == 0) return found;
    for (const Found& near : peaks(layers, "near/", 4, kNearColumns, kNearRows, kNearThreshold)) {
        if (std::max(near.width, near.height) <= kNearSize) continue;
        const auto is_part = [&](const Found& each) {
            return std::abs(each.x - near.x) < 0.4 * near.width &&
                   std::abs(each.y - near.y) < 0.4 * near.height;
        };
        found.erase(std::remove_if(found.begin(), found.end(), is_part), found.end());
        large.push_back(near);
    }
    found.insert(found.end(), large.begin(), large.end());
    return found;
}

// ---- A user's detector: an object is a box that no stronger one overlaps too far.

double upright_overlap(const Found& a, const Found& b) {
    const auto shared = [](double one, double one_side, double other, double other_side) {
        return std::max(std::min(one + one_side / 2, other + other_side / 2) -
                            std::max(one - one_side / 2, other - other_side / 2),
                        0.0);
    };
    const double both = shared(a.x, a.width, b.x, b.width) * shared(a.y, a.height, b.y, b.height);
    return both / std::max(a.width * a.height + b.width * b.height - both, 1e-9);
}

struct Covariance {
    double xx, yy, xy;

    double determinant() const { return std::max(xx * yy - xy * xy, 1e-12); }
};

Covariance covariance_of(const Found& box) {
    const double along = box.width * box.width / 12, across = box.height * box.height / 12;
    const double cos = std::cos(box.angle), sin = std::sin(box.angle);
    return {along * cos * cos + across * sin * sin, along * sin * sin + across * cos * cos,
            (along - across) * cos * sin};
}

// ProbIoU: one less the Hellinger distance between the boxes, taken as Gaussians.
double oriented_overlap(const Found& a, const Found& b) {
    const Covariance one = covariance_of(a), other = covariance_of(b);
    const Covariance mean{(one.xx + other.xx) / 2, (one.yy + other.yy) / 2,
                          (one.xy + other.xy) / 2};
    const double dx = a.x - b.x, dy = a.y - b.y;
    const double apart =
        (mean.yy * dx * dx + mean.xx * dy * dy - 2 * mean.xy * dx * dy) / mean.determinant();
    const double unlike = mean.determinant() / std::sqrt(one.determinant() * other.determinant());
    return 1 - std::sqrt(1 - std::exp(-std::max(apart / 8 + std::log(unlike) / 2, 0.0)));
}

std::vector<Found> candidates(const Layers& layers, float threshold) {
    const Map boxes = map_named(layers, "boxes", kBoxRows, kColumns, kColumns);
    const Map scores = map_named(layers, "scores", kClasses, kColumns, kColumns);
    std::vector<Found> found;
    for (int at = 0; at < kColumns; ++at) {
        const unsigned class_id = scores.best_channel(at);
        const float score = scores.at(static_cast<int>(class_id), at);
        if (std::isnan(score)) {
            throw std::runtime_error("the engine's scores are not finite; set network-mode=0");
        }
        if (score <= threshold) continue;
        found.push_back({boxes.at(0, at) - kLeft, boxes.at(1, at) - kTop, boxes.at(2, at),
                         boxes.at(3, at), kBoxRows > 4 ? boxes.at(4, at) : 0, score, class_id});
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const Found& a, const Found& b) { return a.score > b.score; });
    return found;
}

// Oriented detectors' makers let a box that is gone suppress others too.
std::vector<Found> detected_objects(const Layers& layers, float threshold) {
    constexpr bool oriented = kBoxRows > 4;
    std::vector<Found> rivals, kept;
    for (const Found& box : candidates(layers, threshold)) {
        const bool lost = std::any_of(rivals.begin(), rivals.end(), [&](const Found& rival) {
            const double overlap = (oriented ? oriented_overlap : upright_overlap)(rival, box);
            return overlap > (rival.class_id == box.class_id ? kSameClassIou : kIou);
        });
        if (oriented || !lost) rivals.push_back(box);
        if (!lost) kept.push_back(box);
    }
    return kept;
}

// ---- For nvinfer: upright, and within the picture.

NvDsInferObjectDetectionInfo described(const Found& found) {
    const double cos = std::abs(std::cos(found.angle)), sin = std::abs(std::sin(found.angle));
    const double width = found.width * cos + found.height * sin;
    const double height = found.width * sin + found.height * cos;
    const auto edge = [](double place, double length) {
        return static_cast<float>(std::max(0.0, std::min(place, length)));
    };
    NvDsInferObjectDetectionInfo object{};  // later versions have further members
    object.classId = found.class_id;
    object.left = edge(found.x - width / 2, kPictureWidth);
    object.top = edge(found.y - height / 2, kPictureHeight);
    object.width = edge(found.x + width / 2, kPictureWidth) - object.left;
    object.height = edge(found.y + height / 2, kPictureHeight) - object.top;
    object.detectionConfidence = std::min(found.score, 1.0F);
    return object;
}

}  // namespace

// nvinfer then drops what is under its own class's threshold.
extern "C" bool NvDsInferParseEdgecount(const Layers& layers, const NvDsInferNetworkInfo& /*input*/,
                                        const NvDsInferParseDetectionParams& parameters,
                                        std::vector<NvDsInferObjectDetectionInfo>& objects) {
    try {
        const std::vector<float>& limits = parameters.perClassPreclusterThreshold;
        if (limits.size() != static_cast<size_t>(kClasses)) {
            throw std::runtime_error("set num-detected-classes=" + std::to_string(kClasses));
        }
        const float lowest = *std::min_element(limits.begin(), limits.end());
        for (const Found& found : (kBoxRows > 0 ? detected_objects : our_objects)(layers, lowest)) {
            const NvDsInferObjectDetectionInfo object = described(found);
            if (object.width > 0 && object.height > 0) objects.push_back(object);
        }
        return true;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "edgecount: %s\n", error.what());
        return false;
    }
}

CHECK_CUSTOM_PARSE_FUNC_PROTOTYPE(NvDsInferParseEdgecount)
