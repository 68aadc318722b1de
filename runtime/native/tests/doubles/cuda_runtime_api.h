// A test double of the CUDA calls that the back end makes. Its GPU is ordinary memory. It delays
// queued work as long as CUDA may, and refuses a copy that starts or ends on the wrong side.
#pragma once

#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <vector>

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorNoDevice
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDefault };
constexpr unsigned cudaStreamNonBlocking = 1;

struct cudaDeviceProp {
    const char* name;
    int major, minor, integrated, multiProcessorCount;
    size_t totalGlobalMem;
};

struct CUstream_st {
    std::vector<std::function<void()>> queued;
};
using cudaStream_t = CUstream_st*;

namespace doubles {

struct Gpu {
    bool starts = true;
    cudaDeviceProp properties{"Orin", 8, 7, 1, 8, size_t{7620} << 20U};
    std::map<const void*, size_t> blocks;  // and their sizes
    size_t downloaded = 0;                 // bytes

    [[nodiscard]] bool holds(const void* address) const {
        auto block = blocks.upper_bound(address);
        if (block == blocks.begin()) return false;
        --block;
        return address < static_cast<const char*>(block->first) + block->second;
    }
};

inline Gpu& gpu() {
    static Gpu only;
    return only;
}

}  // namespace doubles

inline const char* cudaGetErrorName(cudaError_t status) {
    return status == cudaErrorNoDevice ? "cudaErrorNoDevice" : "cudaErrorInvalidValue";
}

inline cudaError_t cudaSetDevice(int /*device*/) {
    return doubles::gpu().starts ? cudaSuccess : cudaErrorNoDevice;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
    *properties = doubles::gpu().properties;
    return cudaSuccess;
}

inline cudaError_t cudaMallocHost(void** address, size_t bytes) {
    *address = std::malloc(bytes);
    return *address == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

inline cudaError_t cudaFreeHost(void* address) {
    std::free(address);
    return cudaSuccess;
}

inline cudaError_t cudaMalloc(void** address, size_t bytes) {
    const cudaError_t status = cudaMallocHost(address, bytes);
    doubles::gpu().blocks[*address] = bytes;
    return status;
}

inline cudaError_t cudaFree(void* address) {
    doubles::gpu().blocks.erase(address);
    return cudaFreeHost(address);
}

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    *stream = new CUstream_st;
    return cudaSuccess;
}

inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}

inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    for (const auto& work : stream->queued) work();
    stream->queued.clear();
    return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
    const auto on_gpu = [](const void* block) { return doubles::gpu().blocks.count(block) > 0; };
    const bool inwards = kind == cudaMemcpyHostToDevice;
    if (on_gpu(to) != inwards || on_gpu(from) == inwards) return cudaErrorInvalidValue;
    doubles::gpu().downloaded += inwards ? 0 : bytes;
    stream->queued.emplace_back([=] { std::memcpy(to, from, bytes); });
    return cudaSuccess;
}

inline cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    if (kind != cudaMemcpyDefault || width > to_pitch || width > from_pitch) {
        return cudaErrorInvalidValue;
    }
    doubles::gpu().downloaded += doubles::gpu().holds(to) ? 0 : width * height;
    stream->queued.emplace_back([=] {
        for (size_t row = 0; row < height; ++row) {
            std::memcpy(static_cast<char*>(to) + row * to_pitch,
                        static_cast<const char*>(from) + row * from_pitch, width);
        }
    });
    return cudaSuccess;
}
