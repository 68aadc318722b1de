#pragma once

#include <algorithm>

namespace edgecount {

// Of one value or more, which it puts in another order.
template <class Values>
double median(Values& values) {
    const auto upper = values.begin() + (values.end() - values.begin()) / 2;
    std::nth_element(values.begin(), upper, values.end());
    const auto lower = values.size() % 2 == 0 ? std::max_element(values.begin(), upper) : upper;
    return (*lower + *upper) / 2.0;
}

}  // namespace edgecount
