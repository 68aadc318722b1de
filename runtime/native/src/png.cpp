#include "png.hpp"

#include <png.h>

#include <memory>

#include "error.hpp"

namespace edgecount {

Picture read_png(const std::string& path, size_t most_bytes, edgecount_status status) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, void (*)(png_image*)> release(&image, png_image_free);
    const auto check = [&](int succeeded) {
        if (succeeded == 0) {
            fail(status, path, " is no readable PNG (", image.message, "); copy it again");
        }
    };
    check(png_image_begin_read_from_file(&image, path.c_str()));
    Picture picture{{static_cast<int>(image.width), static_cast<int>(image.height)}, {}};
    if (picture.size.pixels() > most_bytes / 3) {
        fail(status, path, " is ", image.width, "x", image.height,
             ", too large to hold in memory; give a smaller picture");
    }
    image.format = PNG_FORMAT_RGB;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // or else 16-bit values are taken to be linear
    picture.rgb.resize(3 * picture.size.pixels());
    const png_color black{};
    check(png_image_finish_read(&image, &black, picture.rgb.data(), 0, nullptr));
    return picture;
}

}  // namespace edgecount
