// Telling a garbled picture. A decoder makes up what it lacks, and may not say when.
#pragma once

#include "images/grey.hpp"

namespace edgecount {

constexpr int kSmallestJudged = 32;  // pixels a side; less shows too little

bool is_garbled(const Frame& frame, const GreyRows& grey);

// The mean of |a - b| over so many values.
double mean_difference(const uint8_t* a, const uint8_t* b, size_t count);

}  // namespace edgecount
