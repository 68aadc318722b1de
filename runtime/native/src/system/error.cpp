#include "system/error.hpp"

#include <array>
#include <cstdio>

namespace edgecount {

std::string decimal(double value) {
    std::array<char, 32> digits{};
    (void)std::snprintf(digits.data(), digits.size(), "%g", value);
    return digits.data();
}

std::string one_line(const std::string& message) {
    constexpr size_t longest = 240;
    std::string line;
    for (const char letter : message) {
        const bool blank = static_cast<unsigned char>(letter) <= ' ';
        if (!blank) {
            line += letter;
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    line.erase(line.find_last_not_of(' ') + 1);
    // The cause comes last, after the places in that library's source that passed it on.
    return line.size() > longest ? "..." + line.substr(line.size() - longest) : line;
}

}  // namespace edgecount
