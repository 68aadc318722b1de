// A bundle with one of its variants running in an engine, and choosing which that is.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/engine.hpp"
#include "bundle/bundle.hpp"
#include "bundle/readout.hpp"
#include "edgecount.h"

namespace edgecount {

class Model {
  public:
    // `bundle` must outlive the model, and `variant` is one of its own.
    Model(const Bundle& bundle, const Variant& variant, const Backend& backend,
          const edgecount_options& options, bool is_companion = false);

    [[nodiscard]] const Bundle& bundle() const { return bundle_; }
    [[nodiscard]] const Manifest& manifest() const { return bundle_.manifest; }
    [[nodiscard]] const Variant& variant() const { return variant_; }
    [[nodiscard]] size_t max_memory() const { return max_memory_; }
    // The most bytes that it and its companion take, with tiles of this shape in its own engine.
    [[nodiscard]] double memory(Size tile) const;
    [[nodiscard]] double memory_beside_companion(Size tile) const {
        return engine_->memory(tile) - engine_->shared_memory();
    }
    // A second engine, so that a near pass costs no change of shape. Null without such a pass.
    Model* companion() { return companion_.get(); }

    // The buffer for a tile's pixels. Only a change of shape costs anything.
    uint8_t* input(Size tile);
    // The maps of the tile in that buffer, valid until the next call of either.
    const Maps& run();
    // For a GPU that makes the tile itself, and so runs the engine.
    Engine& engine() { return *engine_; }
    [[nodiscard]] const Maps& maps() const { return maps_; }

  private:
    const Bundle& bundle_;
    const Variant& variant_;
    size_t max_memory_;
    double weights_ = 0;  // bytes, of a user's detector
    std::unique_ptr<Engine> engine_;
    std::unique_ptr<Model> companion_;
    Size shape_;
    uint8_t* input_ = nullptr;
    Maps maps_;
};

struct Candidate {
    const Variant* variant;
    Backend backend;
};

// The variants that this build can run and the options allow, the best first.
std::vector<Candidate> candidates(const Bundle& bundle, const edgecount_options& options,
                                  const std::vector<Backend>& built);

inline std::string or_empty(const char* text) { return text == nullptr ? "" : text; }

}  // namespace edgecount
