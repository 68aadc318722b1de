#include "images/correlation.hpp"

#include <cmath>

namespace edgecount {
namespace {

using Complex = std::complex<float>;

// Without the standard product's care for infinities, which keeps a loop from being vectorised.
[[gnu::always_inline]] inline Complex times(Complex a, Complex b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex root_of_one(size_t power, size_t order) {
    return Complex(
        std::polar(1.0, -2 * M_PI * static_cast<double>(power) / static_cast<double>(order)));
}

// The Fourier transform down each column of `rows` rows that lie `stride` apart.
void transform_columns(const Complex* in, size_t stride, size_t rows, size_t width, Complex* out) {
    if (rows % 2 == 1) {
        for (size_t row = 0; row < rows; ++row, out += width) {
            std::copy_n(in, width, out);
            for (size_t term = 1; term < rows; ++term) {
                const Complex turn = root_of_one(row * term, rows);
                for (size_t x = 0; x < width; ++x) out[x] += times(in[term * stride + x], turn);
            }
        }
        return;
    }
    Complex* odd = out + rows / 2 * width;
    transform_columns(in, 2 * stride, rows / 2, width, out);
    transform_columns(in + stride, 2 * stride, rows / 2, width, odd);
    for (size_t row = 0; row < rows / 2; ++row, out += width, odd += width) {
        const Complex turn = root_of_one(row, rows);
        for (size_t x = 0; x < width; ++x) {
            const Complex turned = times(odd[x], turn);
            odd[x] = out[x] - turned;
            out[x] += turned;
        }
    }
}

}  // namespace

PhaseCorrelator::PhaseCorrelator() : product_(kPatch.pixels()), scratch_(kPatch.pixels()) {
    const auto taper = [](int place, int length) { return std::sin(M_PI * place / (length - 1)); };
    for (int y = 0; y < kPatch.height; ++y) {
        for (int x = 0; x < kPatch.width; ++x) {
            window_.push_back(static_cast<float>(taper(x, kPatch.width) * taper(y, kPatch.height)));
        }
    }
}

// In two dimensions. The result is transposed.
void PhaseCorrelator::transform(Spectrum& values, Size size) {
    const auto width = static_cast<size_t>(size.width);
    const auto height = static_cast<size_t>(size.height);
    transform_columns(values.data(), width, height, width, scratch_.data());
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) values[x * height + y] = scratch_[y * width + x];
    }
    transform_columns(values.data(), height, width, height, scratch_.data());
    values.swap(scratch_);
}

void PhaseCorrelator::describe(const float* patch, size_t stride, Spectrum& phases) {
    constexpr auto width = static_cast<size_t>(kPatch.width);
    const auto value = [&](size_t at) { return patch[at / width * stride + at % width]; };
    double sum = 0;
    for (size_t at = 0; at < window_.size(); ++at) sum += value(at);
    const auto mean = static_cast<float>(sum / static_cast<double>(window_.size()));
    for (size_t at = 0; at < window_.size(); ++at) phases[at] = (value(at) - mean) * window_[at];
    transform(phases, kPatch);
    for (Complex& phase : phases) phase /= std::sqrt(times(phase, std::conj(phase)).real()) + 1e-9F;
}

// The forward transform stands for the inverse, which would only turn the shift round.
Match PhaseCorrelator::match(const Spectrum& first, const Spectrum& second) {
    for (size_t at = 0; at < product_.size(); ++at) {
        product_[at] = times(first[at], std::conj(second[at]));
    }
    transform(product_, {kPatch.height, kPatch.width});
    const auto highest = std::max_element(product_.begin(), product_.end(),
                                          [](Complex a, Complex b) { return a.real() < b.real(); });
    const auto place = static_cast<int>(highest - product_.begin());
    const int width = kPatch.width;
    const int height = kPatch.height;
    const int peak_x = (place % width + width / 2) % width - width / 2;
    const int peak_y = (place / width + height / 2) % height - height / 2;
    double mass = 0;
    Point moment{0, 0};
    for (int y = peak_y - 2; y <= peak_y + 2; ++y) {
        for (int x = peak_x - 2; x <= peak_x + 2; ++x) {
            const int at = (y + height) % height * width + (x + width) % width;
            const double value = product_[static_cast<size_t>(at)].real();
            mass += value;
            moment = moment + Point{1.0 * x, 1.0 * y} * value;
        }
    }
    return {moment * (mass == 0 ? NAN : 1 / mass), mass / (width * height)};
}

}  // namespace edgecount
