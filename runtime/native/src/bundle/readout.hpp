// From a network's output maps to objects per cell, their classes, and the objects themselves.
#pragma once

#include <vector>

#include "bundle/bundle.hpp"
#include "edgecount.h"
#include "geometry/grid.hpp"

namespace edgecount {

// In cells. An object stays near its peak, so that a tile knows which zones its objects can reach.
constexpr float kMaxOffset = 1.49F;

// One tile's outputs, each channels x rows x columns. Those that the network lacks are null.
struct Maps {
    Size cells;
    int stride = 1;
    const float* density = nullptr;
    const float* score = nullptr;
    const float* offset = nullptr;
    const float* log_size = nullptr;
    const float* class_logits = nullptr;
    size_t classes = 1;
    const float *boxes = nullptr, *scores = nullptr;  // a user's detector has only these

    [[nodiscard]] size_t index(int column, int row) const {
        return static_cast<size_t>(row) * static_cast<size_t>(cells.width) +
               static_cast<size_t>(column);
    }
};

[[noreturn]] void refuse_output();

// `buffers` are in the order of the manifest's outputs.
Maps maps_of(const Manifest& manifest, Size cells, const std::vector<const float*>& buffers);

// Whether a cell is above the threshold and beats its neighbours. A tie goes to the first cell.
// With a spacing, only the neighbours that describe the same object compete.
bool beats_neighbours(const Maps& maps, const PeakDecoder& decoder, int column, int row);
inline bool is_peak(const Maps& maps, const PeakDecoder& decoder, int column, int row) {
    return maps.score[maps.index(column, row)] > decoder.threshold &&
           beats_neighbours(maps, decoder, column, row);
}

// The object that the maps describe at a cell. Its position is in cells, and its size in pixels.
edgecount_object object_at(const Maps& maps, int column, int row);

// Writes how `amount` divides among the classes at a cell, one value for each.
void divide_by_class(const Maps& maps, size_t cell, float amount, float* shares);

}  // namespace edgecount
