// Results as JSON Lines, under the keys that edgecount count and edgecount watch use.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "edgecount.h"

namespace edgecount {

struct Records {
    const edgecount_info& info;
    std::string source;
    bool lists_objects, spares;
    bool recorded;  // the frames' times come from their rate, and not from the clock
    // When each of the last frames was counted, and whether they came too seldom; by their times.
    std::map<double, std::pair<std::string, bool>> moments;
    std::string run;  // the start of each crossing's id

    // `number` is the frame's, in a stream.
    void print_count(const edgecount_frame& frame, std::optional<uint64_t> number,
                     const edgecount_result& result, double seconds) const;
    void print_gap(const edgecount_frame& frame, uint64_t number,
                   const edgecount_result& result) const;
    // The crossings, and then the intervals, that are settled by this frame.
    void print_flow(const edgecount_result& result, const edgecount_frame& frame);
    void print_error(const std::string& message) const;
    void print_self_test(const char* failure) const;
};

}  // namespace edgecount
