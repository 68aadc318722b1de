#include "images/frame.hpp"

#include <cstring>

#include "system/error.hpp"
#include "system/vectorised.hpp"

namespace edgecount {
namespace {

constexpr int kLongestSide = 1 << 17;

bool is_yuv(int format) { return format == EDGECOUNT_NV12 || format == EDGECOUNT_I420; }

int channels_of(int format, size_t plane) {
    if (format == EDGECOUNT_RGB || format == EDGECOUNT_BGR) return 3;
    return format == EDGECOUNT_NV12 && plane == 1 ? 2 : 1;
}

Size plane_size(Size image, size_t plane) {
    return plane == 0 ? image : Size{divide_up(image.width, 2), divide_up(image.height, 2)};
}

Plane checked_plane(const edgecount_plane& plane, size_t number, Size size, int channels) {
    const size_t row = static_cast<size_t>(size.width) * static_cast<size_t>(channels);
    const size_t stride = plane.stride == 0 ? row : plane.stride;
    if (stride < row) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the stride of plane ", number, " is ", stride,
             ", but a row takes ", row, " bytes; give the stride in bytes, not pixels");
    }
    // By division, since a wild stride would overflow a product.
    if (plane.size < row || (plane.size - row) / stride < static_cast<size_t>(size.height - 1)) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "plane ", number, " has ", plane.size,
             " bytes, too few for ", size.height, " rows at a stride of ", stride,
             "; check the frame's format, size and stride");
    }
    return {plane.data, stride};
}

// The plane that follows another in the same buffer.
edgecount_plane following(const edgecount_plane& before, size_t its_stride, int its_rows,
                          size_t stride) {
    const auto rows = static_cast<size_t>(its_rows);
    const size_t taken = before.size / its_stride < rows ? before.size : its_stride * rows;
    return {before.data + taken, before.size - taken, stride};
}

EDGECOUNT_VECTORISED void bgr_to_rgb(const uint8_t* __restrict bgr, uint8_t* __restrict rgb,
                                     size_t width) {
    for (size_t x = 0; x < width; ++x) {
        rgb[3 * x] = bgr[3 * x + 2];
        rgb[3 * x + 1] = bgr[3 * x + 1];
        rgb[3 * x + 2] = bgr[3 * x];
    }
}

EDGECOUNT_VECTORISED void grey_to_rgb(const uint8_t* __restrict grey, uint8_t* __restrict rgb,
                                      size_t width) {
    for (size_t x = 0; x < width; ++x) rgb[3 * x] = rgb[3 * x + 1] = rgb[3 * x + 2] = grey[x];
}

[[gnu::always_inline]] inline uint8_t level(int fixed_point) {
    return static_cast<uint8_t>(std::min(std::max(fixed_point >> 20, 0), 255));
}

// BT.601 in limited range, with the coefficients as multiples of 2^-20.
EDGECOUNT_VECTORISED void yuv_to_rgb(const uint8_t* __restrict luma, const uint8_t* __restrict blue,
                                     const uint8_t* __restrict red, uint8_t* __restrict rgb,
                                     size_t width) {
    for (size_t x = 0; x < width; ++x) {
        const int y = std::max(luma[x] - 16, 0) * 1220542 + (1 << 19);
        const int u = blue[x] - 128;
        const int v = red[x] - 128;
        rgb[3 * x] = level(y + 1673527 * v);
        rgb[3 * x + 1] = level(y - 409993 * u - 852492 * v);
        rgb[3 * x + 2] = level(y + 2116026 * u);
    }
}

template <size_t Step>
void repeat_twice(const uint8_t* __restrict values, uint8_t* __restrict out, size_t count) {
    for (size_t x = 0; x < count; ++x) out[2 * x] = out[2 * x + 1] = values[Step * x];
}

}  // namespace

Frame checked_frame(const edgecount_frame& frame) {
    if (frame.format == EDGECOUNT_NV12_CUDA) {
        edgecount_frame plain = frame;
        plain.format = EDGECOUNT_NV12;
        Frame checked = checked_frame(plain);
        checked.is_on_gpu = true;
        return checked;
    }
    Frame checked{frame.format, {frame.width, frame.height}, {}};
    if (frame.format < EDGECOUNT_RGB || frame.format > EDGECOUNT_I420) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frame's format is ", frame.format,
             "; give one of edgecount_format");
    }
    if (std::min(frame.width, frame.height) < 1 ||
        std::max(frame.width, frame.height) > kLongestSide) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frame is ", frame.width, "x", frame.height,
             "; give sides of 1 to ", kLongestSide);
    }
    if (is_yuv(frame.format) && (frame.width % 2 != 0 || frame.height % 2 != 0)) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "NV12 and I420 frames have even sides, and this one is ",
             frame.width, "x", frame.height, "; check its size");
    }
    const edgecount_plane& first = frame.planes[0];
    if (first.data == nullptr) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the frame has no pixels; set planes[0].data");
    }
    const auto check = [&](size_t number, const edgecount_plane& plane) {
        checked.planes[number] = checked_plane(plane, number, plane_size(checked.size, number),
                                               channels_of(frame.format, number));
        return checked.planes[number].stride;
    };
    const size_t stride = check(0, first);
    if (!is_yuv(frame.format)) return checked;
    const size_t colour_stride = frame.format == EDGECOUNT_I420 ? stride / 2 : stride;
    const edgecount_plane second = frame.planes[1].data != nullptr
                                       ? frame.planes[1]
                                       : following(first, stride, frame.height, colour_stride);
    const size_t second_stride = check(1, second);
    if (frame.format == EDGECOUNT_NV12) return checked;
    check(2, frame.planes[2].data != nullptr
                 ? frame.planes[2]
                 : following(second, second_stride, frame.height / 2, second_stride));
    return checked;
}

TileReader::TileReader(int format, Size original, Size scaled) : format_(format), scaled_(scaled) {
    planes_.emplace_back(original, scaled, channels_of(format, 0));
    if (!is_yuv(format)) return;
    const Resizer colour(plane_size(original, 1), plane_size(scaled, 1), channels_of(format, 1));
    planes_.push_back(colour);
    if (format == EDGECOUNT_I420) planes_.push_back(colour);
    blue_.resize(static_cast<size_t>(scaled.width) + 2);
    red_.resize(blue_.size());
}

size_t TileReader::memory(Size original, Size scaled) {
    return 3 * Resizer::memory(original, scaled, 1) + 2 * static_cast<size_t>(scaled.width);
}

void TileReader::fill(const Frame& frame, const Box& window, uint8_t* input, Size shape,
                      Size corner, uint8_t padding) {
    const Box seen = window.within({0, 0, scaled_.width, scaled_.height});
    const auto width = static_cast<size_t>(seen.size().width);
    const size_t stride = 3 * static_cast<size_t>(shape.width);
    uint8_t* const first =
        input + 3 * (Size{shape.width, corner.height}.pixels() + static_cast<size_t>(corner.width));
    uint8_t* written = input;
    planes_[0].start(frame.planes[0], seen.left, seen.right);
    for (size_t plane = 1; plane < planes_.size(); ++plane) {
        planes_[plane].start(frame.planes[plane], seen.left / 2, divide_up(seen.right, 2));
    }
    for (int y = seen.top; y < seen.bottom; ++y) {
        uint8_t* tile = first + static_cast<size_t>(y - seen.top) * stride;
        const uint8_t* row = planes_[0].row(y);
        if (format_ == EDGECOUNT_RGB) {
            std::memcpy(tile, row, 3 * width);
        } else if (format_ == EDGECOUNT_BGR) {
            bgr_to_rgb(row, tile, width);
        } else if (format_ == EDGECOUNT_GREY) {
            grey_to_rgb(row, tile, width);
        } else {
            if (y == seen.top || y % 2 == 0) read_colour(y / 2, seen.left, seen.right);
            const auto odd = static_cast<size_t>(seen.left % 2);
            yuv_to_rgb(row, &blue_[odd], &red_[odd], tile, width);
        }
        std::fill(written, tile, padding);
        written = tile + 3 * width;
    }
    std::fill(written, input + 3 * shape.pixels(), padding);
}

void TileReader::read_colour(int y, int left, int right) {
    const auto count = static_cast<size_t>(divide_up(right, 2) - left / 2);
    if (format_ == EDGECOUNT_NV12) {
        const uint8_t* pairs = planes_[1].row(y);
        repeat_twice<2>(pairs, blue_.data(), count);
        repeat_twice<2>(pairs + 1, red_.data(), count);
    } else {
        repeat_twice<1>(planes_[1].row(y), blue_.data(), count);
        repeat_twice<1>(planes_[2].row(y), red_.data(), count);
    }
}

}  // namespace edgecount
