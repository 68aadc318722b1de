// What the C interface calls a counter: a model, its zones and lines, and the last frame's result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "edgecount.h"
#include "model.hpp"
#include "pass.hpp"
#include "spaces.hpp"
#include "traffic.hpp"
#include "zones.hpp"

namespace edgecount {

class Counter {
  public:
    Counter(const std::string& folder, const edgecount_options& options,
            const std::vector<Backend>& backends = built_backends());
    Counter(const Counter&) = delete;  // its parts point into each other
    Counter& operator=(const Counter&) = delete;
    ~Counter() = default;

    [[nodiscard]] const edgecount_info& info() const { return info_; }
    const edgecount_result& count(const edgecount_frame& given);
    const edgecount_result& finish();
    void self_test();

  private:
    // All that is made once for frames of one format and size.
    struct Plan {
        Plan(Counter& counter, const Frame& first);

        Pass pass;
        Spaces spaces;
    };

    void start_first_working(const edgecount_options& options,
                             const std::vector<Backend>& backends);
    void describe();

    Bundle bundle_;
    Zones zones_;
    PassOptions pass_options_;
    double min_score_;
    std::optional<Traffic> traffic_;
    std::optional<Model> model_;
    std::optional<Plan> plan_;
    edgecount_result result_{};

    std::string sha256_;
    std::vector<std::string> warnings_;
    std::vector<const char*> class_names_, warning_lines_;
    edgecount_info info_{};
};

}  // namespace edgecount
