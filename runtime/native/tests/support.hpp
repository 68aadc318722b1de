// What the tests share.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "../src/error.hpp"
#include "../src/files.hpp"
#include "../src/png.hpp"
#include "edgecount.h"

namespace edgecount {

// It finds coloured squares on black, and has a scene of them as its self-test.
constexpr const char* kSquares = VECTORS "squares";

inline Picture squares_scene() {
    return read_png(VECTORS "squares/scene.png", 8 * kMiB, EDGECOUNT_INTERNAL_ERROR);
}

// A copy of the squares' bundle, to damage.
class Copy {
  public:
    Copy() : folder_(std::filesystem::temp_directory_path() / "edgecount-XXXXXX") {
        REQUIRE(mkdtemp(folder_.data()) != nullptr);
        std::filesystem::copy(kSquares, folder_);
    }
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] const std::string& folder() const { return folder_; }
    [[nodiscard]] std::string read(const char* name) const {
        return read_file(text(folder_, "/", name), kMiB).value_or("");
    }
    void write(const char* name, const std::string& content) const {
        const File file(std::fopen(text(folder_, "/", name).c_str(), "wb"));
        REQUIRE(std::fwrite(content.data(), 1, content.size(), file.get()) == content.size());
    }
    void replace_in_manifest(const std::string& old, const std::string& with) const {
        std::string manifest = read("manifest.json");
        REQUIRE(manifest.find(old) != std::string::npos);
        for (size_t at = 0; (at = manifest.find(old, at)) != std::string::npos; at += with.size()) {
            manifest.replace(at, old.size(), with);
        }
        write("manifest.json", manifest);
    }

  private:
    std::string folder_;
};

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
