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
    const char* bundle = nullptr;
    edgecount_options options{};  // `max_memory` is for the whole process
    std::optional<RawFormat> raw;
    double rate = 0;  // frames a second, or unknown
    bool objects = false, self_test = false, help = false, version = false;
};

extern const char* const kHelp;

Arguments parse_arguments(const std::vector<const char*>& words);

}  // namespace edgecount
