// TensorRT's plans: built in a process of their own, and kept for one graph, GPU and version.
#pragma once

#include <string>
#include <vector>

#include "backends/engine.hpp"

namespace edgecount::tensor_rt {

// The shapes that an input may have.
struct Range {
    std::string input;
    std::vector<int> least, most;
};

struct Recipe {
    std::string file, sha256, precision;
    std::vector<Range> ranges;  // none for a graph that takes one shape
};

class PlanCache {
  public:
    // `platform` tells this GPU and version from others. `spec` and `recipe` must outlive it.
    PlanCache(const EngineSpec& spec, const Recipe& recipe, const std::string& platform);

    // Empty if there is none, or a damaged one.
    [[nodiscard]] std::string stored() const;
    // Replaces the stored one.
    [[nodiscard]] std::string build() const;

  private:
    const EngineSpec& spec_;
    const Recipe& recipe_;
    std::string path_;  // empty without a folder
};

}  // namespace edgecount::tensor_rt
