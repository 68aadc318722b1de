// Results as JSON Lines, under the keys that edgecount count and edgecount watch use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "edgecount.h"

namespace edgecount {

struct Records {
    const edgecount_info& info;
    std::string source;
    bool lists_objects;

    // `number` is the frame's, in a stream.
    void print_count(const edgecount_frame& frame, std::optional<uint64_t> number,
                     const edgecount_result& result, double seconds) const;
    void print_crossings(const edgecount_result& result) const;
    void print_error(const std::string& message) const;
    void print_self_test(const char* failure) const;
};

}  // namespace edgecount
