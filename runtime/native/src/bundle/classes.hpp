// A model's table of classes.
#pragma once

#include <string>
#include <vector>

namespace edgecount {

struct ObjectClass {
    std::string name;
    bool is_long = false;  // it may be found in two parts, which must cross a line as one
    bool parks = true;     // it takes a bay
};

// The table for a bundle of format 1 or 2, which has only names.
std::vector<ObjectClass> migrated_classes(const std::vector<std::string>& names);

}  // namespace edgecount
