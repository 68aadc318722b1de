// Calling TensorRT and CUDA, for the back end and for the program that builds its engines.
#pragma once

#include <NvInfer.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <mutex>

#include "system/error.hpp"

namespace edgecount::tensor_rt {

constexpr const char* kInput = "image";

// TensorRT's calls fail by returning null or false, and give the reason only to a logger.
class Logger final : public nvinfer1::ILogger {
  public:
    void log(Severity severity, const char* message) noexcept override {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (severity <= Severity::kERROR && first_[0] == 0) {  // later ones are mostly its echoes
            (void)std::snprintf(first_.data(), first_.size(), "%s", message);
        }
    }

    std::string take_reason() {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::string reason = first_[0] == 0 ? "no reason given" : one_line(first_.data());
        first_[0] = 0;
        return reason;
    }

  private:
    std::mutex mutex_;
    std::array<char, 240> first_{};
};

// TensorRT keeps the first logger that it is given, so this one must last as long as the process.
inline Logger& logger() {
    static Logger shared;
    return shared;
}

inline void require(bool succeeded, const char* step) {
    if (succeeded) return;
    fail(EDGECOUNT_BACKEND_FAILED, "TensorRT cannot ", step, " (", logger().take_reason(),
         "); try another precision or memory budget");
}

template <class Type>
std::unique_ptr<Type> owned(Type* made, const char* step) {
    require(made != nullptr, step);
    return std::unique_ptr<Type>(made);
}

inline void check(cudaError_t status, const char* step) {
    if (status == cudaSuccess) return;
    fail(status == cudaErrorMemoryAllocation ? EDGECOUNT_OUT_OF_MEMORY : EDGECOUNT_BACKEND_FAILED,
         "CUDA cannot ", step, " (", cudaGetErrorName(status),
         "); check the driver, and that this user is in the groups video and render");
}

// CUDA's current device is a setting of each thread. TensorRT itself may crash without one.
inline void select_gpu() { check(cudaSetDevice(0), "start the GPU"); }

template <class Sides>
nvinfer1::Dims dimensions_of(const Sides& sides) {
    nvinfer1::Dims shape{};
    shape.nbDims = static_cast<int>(sides.size());
    std::copy(sides.begin(), sides.end(), std::begin(shape.d));
    return shape;
}

}  // namespace edgecount::tensor_rt
