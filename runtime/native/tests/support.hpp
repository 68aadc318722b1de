// What the tests share.
#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>

#include "../src/files.hpp"
#include "../src/png.hpp"
#include "edgecount.h"

namespace edgecount {

// It finds coloured squares on black, and has a scene of them as its self-test.
constexpr const char* kSquares = VECTORS "squares";

inline Picture squares_scene() {
    return read_png(VECTORS "squares/scene.png", 8 * kMiB, EDGECOUNT_INTERNAL_ERROR);
}

// A counter, used through the C interface alone.
struct Opened {
    explicit Opened(const std::string& bundle, const edgecount_options& options = {}) {
        edgecount_counter* made = nullptr;
        status = edgecount_open(bundle.c_str(), &options, &made, &error);
        counter.reset(made);
    }

    const edgecount_result* count(const edgecount_frame& frame) {
        const edgecount_result* result = nullptr;
        status = edgecount_count(counter.get(), &frame, &result, &error);
        return result;
    }

    [[nodiscard]] std::string message() const { return error.message; }

    std::unique_ptr<edgecount_counter, void (*)(edgecount_counter*)> counter{nullptr,
                                                                             edgecount_close};
    edgecount_status status;
    edgecount_error error{};
};

}  // namespace edgecount
