// The little linear algebra that fitting the ground and speeds takes.
#pragma once

#include <array>
#include <cmath>
#include <numeric>

namespace edgecount {

template <size_t N>
using Vector = std::array<double, N>;
template <size_t Rows, size_t Columns = Rows>
using Matrix = std::array<Vector<Columns>, Rows>;

template <size_t N>
double dot(const Vector<N>& a, const Vector<N>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// `sum` becomes `sum` + `factor` x `added`.
template <size_t N>
void add_to(Vector<N>& sum, const Vector<N>& added, double factor) {
    for (size_t at = 0; at < N; ++at) sum[at] += factor * added[at];
}

template <size_t N>
Vector<N> times(Vector<N> vector, double factor) {
    for (double& value : vector) value *= factor;
    return vector;
}

template <size_t N>
Vector<N> times(const Matrix<N>& matrix, const Vector<N>& vector) {
    Vector<N> product{};
    for (size_t row = 0; row < N; ++row) product[row] = dot(matrix[row], vector);
    return product;
}

// Adds one equation of a least-squares fit to its normal matrix.
template <size_t N>
void add_equation(Matrix<N>& normal, const Vector<N>& row, double weight) {
    for (size_t at = 0; at < N; ++at) add_to(normal[at], row, weight * row[at]);
}

// By Gauss-Jordan elimination. It is not finite if there is none.
template <size_t N>
Matrix<N> inverse(Matrix<N> matrix) {
    Matrix<N> found{};
    for (size_t at = 0; at < N; ++at) found[at][at] = 1;
    for (size_t at = 0; at < N; ++at) {
        for (size_t row = at + 1; row < N; ++row) {
            if (std::abs(matrix[row][at]) <= std::abs(matrix[at][at])) continue;
            matrix[at].swap(matrix[row]);
            found[at].swap(found[row]);
        }
        found[at] = times(found[at], 1 / matrix[at][at]);
        matrix[at] = times(matrix[at], 1 / matrix[at][at]);
        for (size_t row = 0; row < N; ++row) {
            if (row == at) continue;
            add_to(found[row], found[at], -matrix[row][at]);
            add_to(matrix[row], matrix[at], -matrix[row][at]);
        }
    }
    return found;
}

}  // namespace edgecount
