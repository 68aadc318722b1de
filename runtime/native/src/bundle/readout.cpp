#include "bundle/readout.hpp"

#include <cmath>

#include "system/error.hpp"

namespace edgecount {
namespace {

bool has_cell(const Maps& maps, int column, int row) {
    return column >= 0 && column < maps.cells.width && row >= 0 && row < maps.cells.height;
}

float score_or_zero(const Maps& maps, int column, int row) {
    return has_cell(maps, column, row) ? maps.score[maps.index(column, row)] : 0;
}

// Whether a neighbour's centre is within `spacing` of its size from the cell's, on both axes.
bool is_same_object(const Maps& maps, float spacing, int column, int row, int right, int down) {
    if (!has_cell(maps, column + right, row + down)) return false;
    const size_t own = maps.index(column, row), other = maps.index(column + right, row + down);
    const float reach = spacing / static_cast<float>(maps.stride);
    const auto is_close = [&](size_t plane, int step) {
        const auto offset = [&](size_t cell) {
            return std::clamp(maps.offset[plane + cell], -kMaxOffset, kMaxOffset);
        };
        const float apart = std::abs(offset(other) + static_cast<float>(step) - offset(own));
        return apart < std::exp(maps.log_size[plane + other]) * reach;
    };
    return is_close(0, right) && is_close(maps.cells.pixels(), down);
}

// Without an offset map, an object lies at the centre of mass of the nine scores around its peak.
void move_to_centre_of_mass(const Maps& maps, int column, int row, edgecount_object& object) {
    double mass = 0;
    double x = 0;
    double y = 0;
    for (int down = -1; down <= 1; ++down) {
        for (int right = -1; right <= 1; ++right) {
            const double score = score_or_zero(maps, column + right, row + down);
            mass += score;
            x += right * score;
            y += down * score;
        }
    }
    object.x += std::clamp(x / mass, -0.49, 0.49);
    object.y += std::clamp(y / mass, -0.49, 0.49);
}

size_t likeliest_class(const Maps& maps, size_t cell) {
    const float* logits = maps.class_logits + cell;
    const size_t plane = maps.cells.pixels();
    size_t best = 0;
    for (size_t id = 1; id < maps.classes; ++id) {
        if (logits[id * plane] > logits[best * plane]) best = id;
    }
    return best;
}

}  // namespace

void refuse_output() {
    fail(EDGECOUNT_BAD_BUNDLE, "the model's output is not finite; export it again");
}

Maps maps_of(const Manifest& manifest, Size cells, const std::vector<const float*>& buffers) {
    const auto find = [&](const char* name) -> const float* {
        for (size_t index = 0; index < buffers.size(); ++index) {
            if (manifest.outputs[index].name == name) return buffers[index];
        }
        return nullptr;
    };
    return {cells,          manifest.stride,  find("density"),      find("score"),
            find("offset"), find("log_size"), find("class_logits"), manifest.classes.size(),
            find("boxes"),  find("scores")};
}

bool beats_neighbours(const Maps& maps, const PeakDecoder& decoder, int column, int row) {
    const int radius = decoder.radius;
    const float own = maps.score[maps.index(column, row)];
    for (int down = -radius; down <= radius; ++down) {
        for (int right = -radius; right <= radius; ++right) {
            const float other = score_or_zero(maps, column + right, row + down);
            const bool earlier = down < 0 || (down == 0 && right < 0);
            if (!(earlier ? other >= own : other > own)) continue;
            if (decoder.spacing == 0) return false;
            if (is_same_object(maps, decoder.spacing, column, row, right, down)) return false;
        }
    }
    return true;
}

edgecount_object object_at(const Maps& maps, int column, int row) {
    const size_t cell = maps.index(column, row);
    const size_t plane = maps.cells.pixels();
    edgecount_object object{column + 0.5, row + 0.5, NAN, NAN, maps.score[cell], 0};
    if (maps.offset != nullptr) {
        object.x += std::clamp(maps.offset[cell], -kMaxOffset, kMaxOffset);
        object.y += std::clamp(maps.offset[plane + cell], -kMaxOffset, kMaxOffset);
    } else {
        move_to_centre_of_mass(maps, column, row, object);
    }
    if (maps.log_size != nullptr) {
        object.width = std::exp(maps.log_size[cell]);
        object.height = std::exp(maps.log_size[plane + cell]);
    }
    if (maps.class_logits != nullptr)
        object.class_id = static_cast<int>(likeliest_class(maps, cell));
    return object;
}

void divide_by_class(const Maps& maps, size_t cell, float amount, float* shares) {
    if (maps.classes == 1 || amount == 0) {
        std::fill_n(shares, maps.classes, amount);
        return;
    }
    const float* logits = maps.class_logits + cell;
    const size_t plane = maps.cells.pixels();
    const size_t best = likeliest_class(maps, cell);
    float total = 0;
    for (size_t id = 0; id < maps.classes; ++id) {
        shares[id] = id == best ? 1 : std::exp(logits[id * plane] - logits[best * plane]);
        total += shares[id];
    }
    for (size_t id = 0; id < maps.classes; ++id) shares[id] *= amount / total;
}

}  // namespace edgecount
