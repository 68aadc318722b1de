// The one exception that the library throws. api.cpp turns it into a status and a message.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

#include "edgecount.h"

namespace edgecount {

class Error : public std::runtime_error {
  public:
    Error(edgecount_status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    [[nodiscard]] edgecount_status status() const { return status_; }

  private:
    edgecount_status status_;
};

std::string decimal(double value);

// Joins text and numbers, without the weight of iostreams.
template <class... Parts>
std::string text(const Parts&... parts) {
    const auto shown = [](const auto& part) {
        using Part = std::decay_t<decltype(part)>;
        if constexpr (std::is_floating_point_v<Part>) {
            return decimal(part);
        } else if constexpr (std::is_integral_v<Part>) {
            return std::to_string(part);
        } else {
            return std::string(part);
        }
    };
    std::string joined;
    ((joined += shown(parts)), ...);
    return joined;
}

template <class... Parts>
[[noreturn]] void fail(edgecount_status status, const Parts&... parts) {
    throw Error(status, text(parts...));
}

// Another library's message, cut down to fit inside one of ours.
std::string one_line(const std::string& message);

}  // namespace edgecount
