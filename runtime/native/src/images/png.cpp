#include "images/png.hpp"

#include <png.h>

#include <array>
#include <numeric>

#include "system/error.hpp"

namespace edgecount {
namespace {

constexpr size_t kFewPixels = 1000;  // one in so many, such as dead and hot ones

using Levels = std::array<size_t, 256>;

class PngReader {
  public:
    PngReader(const std::string& path, edgecount_status status) : path_(path), status_(status) {
        image_.version = PNG_IMAGE_VERSION;
        check(png_image_begin_read_from_file(&image_, path.c_str()));
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_image_free(&image_); }

    [[nodiscard]] bool has(png_uint_32 flag) const { return (image_.format & flag) != 0; }
    [[nodiscard]] Size size() const {
        return {static_cast<int>(image_.width), static_cast<int>(image_.height)};
    }

    std::vector<uint8_t> decode(png_uint_32 format, size_t most_bytes) {
        const size_t channels = PNG_IMAGE_PIXEL_CHANNELS(format);
        if (size().pixels() > most_bytes / channels) {
            fail(status_, path_, " is ", image_.width, "x", image_.height,
                 ", too large to hold in memory; give a smaller picture");
        }
        image_.format = format;
        image_.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // or else 16-bit values are taken to be linear
        std::vector<uint8_t> pixels(channels * size().pixels());
        const png_color black{};
        check(png_image_finish_read(&image_, &black, pixels.data(), 0, nullptr));
        return pixels;
    }

  private:
    void check(int succeeded) const {
        if (succeeded == 0) {
            fail(status_, path_, " is no readable PNG (", image_.message, "); copy it again");
        }
    }

    const std::string& path_;
    edgecount_status status_;
    png_image image_{};
};

// Whether a fourth channel that is infrared, or mere padding, would hide a part of the picture.
bool has_false_alpha(const std::vector<uint8_t>& rgba) {
    Levels shown{};
    size_t hidden = 0;
    for (size_t at = 0; at < rgba.size(); at += 4) {
        const int beneath = rgba[at] + rgba[at + 1] + rgba[at + 2];
        if (rgba[at + 3] != 0) {
            ++shown[rgba[at + 3]];
        } else if (beneath != 0 && beneath != 3 * 255) {  // missing data is black or white
            ++hidden;
        }
    }
    const size_t all = std::accumulate(shown.begin(), shown.end(), size_t{0});
    // Real alpha has one level for most of what it shows.
    return hidden > rgba.size() / 4 / kFewPixels &&
           2 * *std::max_element(shown.begin(), shown.end()) <= all;
}

// As from a 12-bit or a thermal camera. Borders and missing data are black or white.
bool has_narrow_range(const std::vector<uint8_t>& values) {
    Levels times{};
    for (const uint8_t value : values) ++times[value];
    const bool dark =
        std::all_of(values.begin(), values.end(), [](int value) { return value < 128; });
    times.front() = times.back() = 0;
    std::partial_sum(times.begin(), times.end(), times.begin());
    const size_t few = times.back() / kFewPixels;
    const auto low = std::upper_bound(times.begin(), times.end(), few);
    const auto high = std::lower_bound(times.begin(), times.end(), times.back() - few);
    return dark || (times.back() > 0 && high - low < 64);
}

}  // namespace

Picture read_png(const std::string& path, size_t most_bytes, edgecount_status status) {
    PngReader reader(path, status);
    if (reader.has(PNG_FORMAT_FLAG_ALPHA) &&
        has_false_alpha(PngReader(path, status).decode(PNG_FORMAT_RGBA, most_bytes))) {
        fail(status, path, " has an alpha channel that hides real pixels; save it without one");
    }
    const bool deep = reader.has(PNG_FORMAT_FLAG_LINEAR);
    Picture picture{reader.size(), reader.decode(PNG_FORMAT_RGB, most_bytes)};
    if (deep && has_narrow_range(picture.rgb)) {
        fail(status, path, " fills little of its 16 bits; stretch it, or use edgecount count");
    }
    return picture;
}

}  // namespace edgecount
