#include "pictures.hpp"

#include <array>
#include <cctype>
#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <utility>

#ifdef EDGECOUNT_WITH_JPEG
#include <jpeglib.h>
// Needs the one above.
#include <jerror.h>
#endif

#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

template <class... Parts>
[[noreturn]] void refuse(const std::string& path, const Parts&... parts) {
    fail(EDGECOUNT_INVALID_ARGUMENT, path, ": ", parts...);
}

void allocate(Picture& picture, const std::string& path, size_t most_bytes) {
    if (picture.size.pixels() > most_bytes / 3) {
        refuse(path, "at ", picture.size.width, "x", picture.size.height,
               " it is too large to hold in memory; raise --max-memory, or use edgecount count");
    }
    picture.rgb.resize(3 * picture.size.pixels());
}

// The next number of a PPM's header and the blank after it, or 0.
int header_number(std::FILE* file) {
    int letter = std::fgetc(file);
    for (bool comment = false; letter != EOF; letter = std::fgetc(file)) {
        comment = letter == '#' || (comment && letter != '\n');
        if (!comment && std::isspace(letter) == 0) break;
    }
    int number = 0;
    for (; std::isdigit(letter) != 0 && number < 1'000'000; letter = std::fgetc(file)) {
        number = 10 * number + letter - '0';
    }
    return std::isspace(letter) != 0 ? number : 0;
}

Picture read_netpbm(std::FILE* file, size_t channels, const std::string& path, size_t most_bytes) {
    Picture picture;
    picture.size.width = header_number(file);
    picture.size.height = header_number(file);
    if (picture.size.pixels() == 0 || header_number(file) != 255) {
        refuse(path, "its header is not that of an 8-bit PPM or PGM; save it with 8 bits");
    }
    allocate(picture, path, most_bytes);
    const size_t pixels = picture.size.pixels();
    if (std::fread(picture.rgb.data(), channels, pixels, file) != pixels) {
        refuse(path, "it is cut short; copy it again");
    }
    if (channels == 1) {
        for (size_t value = 3 * pixels; value-- > 0;) picture.rgb[value] = picture.rgb[value / 3];
    }
    return picture;
}

// The orientation tag of an EXIF block, from 1 to 8, or 0.
unsigned orientation_of(const uint8_t* exif, size_t size) {
    const std::array<uint8_t, 6> heading{'E', 'x', 'i', 'f', 0, 0};  // a JPEG's, and some PNGs'
    const bool headed = size >= heading.size() && std::equal(heading.begin(), heading.end(), exif);
    const size_t start = headed ? heading.size() : 0;
    if (size < start + 8) return 0;
    const uint8_t* tiff = exif + start;
    const auto number = [&](size_t at, size_t bytes) {
        unsigned value = 0;
        for (size_t byte = 0; byte < bytes && start + at + bytes <= size; ++byte) {
            value = value * 256 + tiff[at + (tiff[0] == 'M' ? byte : bytes - 1 - byte)];
        }
        return value;
    };
    if (number(2, 2) != 42) return 0;
    const size_t directory = number(4, 4);
    for (size_t entry = 0; entry < number(directory, 2); ++entry) {
        const size_t at = directory + 2 + 12 * entry;
        if (number(at, 2) == 0x0112 && number(at + 8, 2) <= 8) return number(at + 8, 2);
    }
    return 0;
}

// Puts a stored row where it belongs in the upright picture.
void place_row(const uint8_t* row, size_t stored_y, unsigned orientation, Picture& upright) {
    const bool transposed = orientation >= 5;
    const bool mirror_x =
        orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool mirror_y =
        orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
    const auto width = static_cast<size_t>(upright.size.width);
    const auto height = static_cast<size_t>(upright.size.height);
    for (size_t stored_x = 0; stored_x < (transposed ? height : width); ++stored_x) {
        const size_t x = transposed ? stored_y : stored_x;
        const size_t y = transposed ? stored_x : stored_y;
        const size_t pixel =
            (mirror_y ? height - 1 - y : y) * width + (mirror_x ? width - 1 - x : x);
        std::memcpy(&upright.rgb[3 * pixel], &row[3 * stored_x], 3);
    }
}

// libpng's simple interface gives no chunks, so they are stepped through as far as the pixels.
unsigned png_orientation(std::FILE* file) {
    std::array<uint8_t, 8> head{};  // a chunk's length and type
    long skipped = 8;
    std::rewind(file);
    while (std::fseek(file, skipped, SEEK_CUR) == 0 && std::fread(head.data(), 8, 1, file) == 1 &&
           std::memcmp(&head[4], "IDAT", 4) != 0) {
        const long length = ((head[0] * 256L + head[1]) * 256 + head[2]) * 256 + head[3];
        if (std::memcmp(&head[4], "eXIf", 4) == 0) {
            std::vector<uint8_t> exif(std::min(static_cast<size_t>(length), kMiB));
            return orientation_of(exif.data(), std::fread(exif.data(), 1, exif.size(), file));
        }
        skipped = length + 4;  // with its checksum
    }
    return 0;
}

Picture read_upright_png(std::FILE* file, const std::string& path, size_t most_bytes) {
    const unsigned orientation = png_orientation(file);
    if (orientation <= 1) return read_png(path, most_bytes, EDGECOUNT_INVALID_ARGUMENT);
    const Picture stored = read_png(path, most_bytes / 2, EDGECOUNT_INVALID_ARGUMENT);
    Picture upright = stored;
    if (orientation >= 5) std::swap(upright.size.width, upright.size.height);
    for (int y = 0; y < stored.size.height; ++y) {
        place_row(&stored.rgb[3 * Size{stored.size.width, y}.pixels()], static_cast<size_t>(y),
                  orientation, upright);
    }
    return upright;
}

#ifdef EDGECOUNT_WITH_JPEG

// As in Python, the decoder does up to three of the halvings, and its filter is not the library's.
int decoder_halvings(Size size, double scale) {
    const auto allows = [&](int side, int halvings) {
        return (side >> halvings) >= std::max(std::nearbyint(side * scale), 1.0);
    };
    int halvings = 3;
    while (halvings > 0 && !(allows(size.width, halvings) && allows(size.height, halvings))) {
        --halvings;
    }
    return halvings;
}

// Repeats each pixel, in place, so that zones and objects stay in the file's own pixels. The
// library's halvings then give the decoder's picture back exactly.
void enlarge(Picture& picture, Size whole, int halvings) {
    const Size small = std::exchange(picture.size, whole);
    size_t pixel = whole.pixels();
    for (int y = whole.height - 1; y >= 0; --y) {
        const size_t row = Size{small.width, std::min(y >> halvings, small.height - 1)}.pixels();
        for (int x = whole.width - 1; x >= 0; --x) {
            const size_t from = row + static_cast<size_t>(std::min(x >> halvings, small.width - 1));
            std::memmove(&picture.rgb[3 * --pixel], &picture.rgb[3 * from], 3);
        }
    }
}

// libjpeg reports an error by calling a function that must not return.
class JpegReader {
  public:
    JpegReader() {
        decoder_.err = jpeg_std_error(&errors_);
        decoder_.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = [](j_common_ptr decoder, int level) {
            // It would carry on with grey pixels in place of those that are missing.
            const int code = decoder->err->msg_code;
            if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)) give_up(decoder);
        };
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&decoder_); }

    Picture read(std::FILE* file, const std::string& path, size_t most_bytes, double scale) {
        if (setjmp(escape_) != 0) {  // NOLINT(cert-err52-cpp): no exception may pass through C
            refuse(path, "it is no readable JPEG (", reason_.data(), "); copy or save it again");
        }
        jpeg_create_decompress(&decoder_);
        jpeg_stdio_src(&decoder_, file);
        jpeg_save_markers(&decoder_, JPEG_APP0 + 1, 0xFFFF);
        jpeg_read_header(&decoder_, TRUE);
        unsigned orientation = 0;
        for (const auto* marker = decoder_.marker_list; marker != nullptr; marker = marker->next) {
            orientation = std::max(orientation, orientation_of(marker->data, marker->data_length));
        }
        picture_.size = {static_cast<int>(decoder_.image_width),
                         static_cast<int>(decoder_.image_height)};
        if (orientation >= 5) std::swap(picture_.size.width, picture_.size.height);
        // A progressive file's coefficients are held too, at up to twice the size of its pixels.
        const bool progressive = jpeg_has_multiple_scans(&decoder_) != 0;
        allocate(picture_, path, progressive ? most_bytes / 3 : most_bytes);
        const Size whole = picture_.size;
        const int halvings = decoder_halvings(whole, scale);
        picture_.size = {whole.width >> halvings, whole.height >> halvings};
        decoder_.scale_num = 1;
        decoder_.scale_denom = 1U << halvings;
        row_.resize(size_t{3} * decoder_.image_width);
        decoder_.out_color_space = JCS_RGB;
        jpeg_start_decompress(&decoder_);
        for (size_t y = 0; y < decoder_.output_height; ++y) {
            uint8_t* row = row_.data();
            jpeg_read_scanlines(&decoder_, &row, 1);
            if (y < decoder_.image_height >> halvings) place_row(row, y, orientation, picture_);
        }
        if (halvings > 0) enlarge(picture_, whole, halvings);
        return std::move(picture_);
    }

  private:
    [[noreturn]] static void give_up(j_common_ptr decoder) {
        auto* reader = static_cast<JpegReader*>(decoder->client_data);
        decoder->err->format_message(decoder, reader->reason_.data());
        std::longjmp(reader->escape_, 1);  // NOLINT(cert-err52-cpp)
    }

    jpeg_decompress_struct decoder_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> reason_{};
    Picture picture_;
    std::vector<uint8_t> row_;
};

#endif

}  // namespace

Picture read_picture(const std::string& path, size_t most_bytes, [[maybe_unused]] double scale) {
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) refuse(path, "it cannot be opened; check its name");
    const int first = std::fgetc(file.get());
    const int second = std::fgetc(file.get());
    if (first == 'P' && (second == '5' || second == '6')) {
        return read_netpbm(file.get(), second == '5' ? 1 : 3, path, most_bytes);
    }
    if (first == 0x89 && second == 'P') return read_upright_png(file.get(), path, most_bytes);
    if (first == 0xFF && second == 0xD8) {
#ifdef EDGECOUNT_WITH_JPEG
        std::rewind(file.get());
        return JpegReader().read(file.get(), path, most_bytes, scale);
#else
        refuse(path, "this build reads no JPEG; build it where CMake finds libjpeg");
#endif
    }
    refuse(path, "it is no JPEG, PNG, PPM or PGM file; for raw frames, give --raw FORMAT:WxH");
}

}  // namespace edgecount
