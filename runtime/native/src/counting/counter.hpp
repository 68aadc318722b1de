// What the C interface calls a counter: a bundle, the variant that runs, and a stream of frames.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "counting/model.hpp"
#include "counting/stream.hpp"
#include "edgecount.h"

namespace edgecount {

class Counter {
  public:
    Counter(const std::string& folder, const edgecount_options& options,
            const std::vector<Backend>& backends = built_backends());
    Counter(const Counter&) = delete;  // its parts point into each other
    Counter& operator=(const Counter&) = delete;
    ~Counter() = default;

    [[nodiscard]] const edgecount_info& info() const { return info_; }
    Stream& stream() { return *stream_; }
    void self_test();

  private:
    void start_first_working(const edgecount_options& options, const std::vector<Backend>& backends,
                             size_t held);
    void warn_of_unused_gpu(const edgecount_options& options, const std::vector<Backend>& backends);
    void warn_of_model(int tile);
    void describe(double scale);

    Bundle bundle_;
    std::optional<Model> model_;
    std::optional<Stream> stream_;

    std::string sha256_;
    std::vector<std::string> warnings_;
    std::vector<const char*> class_names_, warning_lines_;
    edgecount_info info_{};
};

}  // namespace edgecount
