#include "bundle/classes.hpp"

#include <algorithm>

#include "system/json.hpp"
#include "well_known_classes.hpp"

namespace edgecount {

std::vector<ObjectClass> migrated_classes(const std::vector<std::string>& names) {
    const Json well_known = Json::parse(kWellKnownClasses);
    std::vector<ObjectClass> table;
    for (const std::string& name : names) {
        ObjectClass& row = table.emplace_back(ObjectClass{name});
        for (const Json& known : well_known) {
            std::vector<std::string> spellings = known.at("synonyms");
            spellings.push_back(known.at("name"));
            if (std::count(spellings.begin(), spellings.end(), lower(name)) == 0) continue;
            // A synonym was not long in those formats, and their crossings stay what they were.
            row.is_long = known.at("long").get<bool>() && name == spellings.back();
            row.parks = known.at("parks");
        }
    }
    // Where none would park, the bays can only be seats or racks.
    if (std::none_of(table.begin(), table.end(), [](const auto& row) { return row.parks; })) {
        for (ObjectClass& row : table) row.parks = true;
    }
    return table;
}

}  // namespace edgecount
