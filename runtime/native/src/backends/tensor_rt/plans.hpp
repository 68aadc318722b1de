// TensorRT's plans: built in a process of their own, and kept for one model, GPU and version.
#pragma once

#include <string>

#include "backends/engine.hpp"

namespace edgecount::tensor_rt {

class PlanCache {
  public:
    // `platform` tells this GPU and version from others. `spec` must outlive it.
    PlanCache(const EngineSpec& spec, Size largest_tile, const std::string& platform);

    // Empty if there is none, or a damaged one.
    [[nodiscard]] std::string stored() const;
    // Replaces the stored one.
    [[nodiscard]] std::string build() const;

  private:
    const EngineSpec& spec_;
    Size largest_tile_;
    std::string path_;  // empty without a folder
};

}  // namespace edgecount::tensor_rt
