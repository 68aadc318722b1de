// The program's command line.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "edgecount.h"

namespace edgecount {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Frames one after another, with no header and no padding.
struct RawFormat {
    int format, width, height;

    [[nodiscard]] size_t bytes() const;
};

struct Arguments {
    std::vector<std::string> inputs;
    std::string bundle, backend, precision, cache_dir;
    std::optional<std::string> zones;
    edgecount_options options{};  // only its numbers; `max_memory` is for the whole process
    double interval = 0, gsd = 0;
    std::optional<double> hold;
    std::optional<RawFormat> raw;
    double rate = 0;  // frames a second, or unknown
    bool objects = false, count_blind = false, every_frame = false, self_test = false;
};

// Nothing once it has printed the help or the version.
std::optional<Arguments> parse_arguments(int count, char** words);

}  // namespace edgecount
