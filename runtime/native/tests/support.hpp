// What the tests share.
#pragma once

#include <doctest/doctest.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "edgecount.h"
#include "images/png.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {

// It finds coloured squares on black, and has a scene of them as its self-test.
constexpr const char* kSquares = VECTORS "squares";

inline Picture squares_scene() {
    return read_png(VECTORS "squares/scene.png", 8 * kMiB, EDGECOUNT_INTERNAL_ERROR);
}

// On black. Each rectangle is its left, top, width, height, channel and level.
inline Picture drawn(Size size, const std::vector<std::array<int, 6>>& rectangles) {
    Picture picture{size, std::vector<uint8_t>(3 * size.pixels())};
    for (const auto& [left, top, width, height, channel, level] : rectangles) {
        const Box box =
            Box{left, top, left + width, top + height}.within({0, 0, size.width, size.height});
        for (int y = box.top; y < box.bottom; ++y) {
            for (int x = box.left; x < box.right; ++x) {
                const int at = 3 * (y * size.width + x) + channel;
                picture.rgb[static_cast<size_t>(at)] = static_cast<uint8_t>(level);
            }
        }
    }
    return picture;
}

// A copy of the squares' bundle, to damage.
class Copy {
  public:
    explicit Copy(const char* bundle = kSquares)
        : folder_(std::filesystem::temp_directory_path() / "edgecount-XXXXXX") {
        REQUIRE(mkdtemp(folder_.data()) != nullptr);
        std::filesystem::copy(bundle, folder_);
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
    using Call = decltype(&edgecount_count);

    explicit Opened(const std::string& bundle, const edgecount_options& options = {}) {
        edgecount_counter* made = nullptr;
        status = edgecount_open(bundle.c_str(), &options, &made, &error);
        counter.reset(made);
    }

    const edgecount_result* count(const edgecount_frame& frame, Call call = edgecount_count) {
        const edgecount_result* result = nullptr;
        status = call(counter.get(), &frame, &result, &error);
        return result;
    }

    const edgecount_result* count(const Picture& picture, double time,
                                  Call call = edgecount_count) {
        edgecount_frame frame = picture.frame();
        frame.time = time;
        return count(frame, call);
    }

    edgecount_status set(const edgecount_stream_options& options) {
        return status = edgecount_set_stream_options(counter.get(), &options, &error);
    }

    const edgecount_result* finish() {
        const edgecount_result* result = nullptr;
        status = edgecount_finish(counter.get(), &result, &error);
        return result;
    }

    [[nodiscard]] const edgecount_info& info() const { return *edgecount_describe(counter.get()); }
    [[nodiscard]] std::string message() const { return error.message; }

    std::unique_ptr<edgecount_counter, void (*)(edgecount_counter*)> counter{nullptr,
                                                                             edgecount_close};
    edgecount_status status;
    edgecount_error error{};
};

inline void check_error(const Opened& opened, edgecount_status status, const char* words) {
    INFO(opened.message());
    CHECK(opened.status == status);
    CHECK(opened.message().find(words) != std::string::npos);
}

// The top left of the scene, which holds two squares, in the scene's own buffer.
inline edgecount_frame corner_of(const Picture& scene) {
    edgecount_frame frame = scene.frame();
    frame.planes[0].stride = 3 * static_cast<size_t>(frame.width);
    frame.width = 160;
    frame.height = 80;
    return frame;
}

}  // namespace edgecount
