// A test double of the part of TensorRT 10.3 that the back end uses. The test supplies the network.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "cuda_runtime_api.h"

#define NV_TENSORRT_MAJOR 10
#define NV_TENSORRT_MINOR 3

inline int getInferLibVersion() { return 100300; }

namespace nvinfer1 {

enum class BuilderFlag { kTF32 };
enum class DataType { kFLOAT };
enum class MemoryPoolType { kWORKSPACE };
enum class NetworkDefinitionCreationFlag { kSTRONGLY_TYPED = 1 };
enum class OptProfileSelector { kMIN, kOPT, kMAX };

struct Dims {
    int nbDims;
    std::array<int64_t, 8> d;
};

struct Dims4 : Dims {
    Dims4(int64_t a, int64_t b, int64_t c, int64_t e) : Dims{4, {a, b, c, e}} {}
};

using Addresses = std::map<std::string, void*>;

}  // namespace nvinfer1

namespace doubles {

struct TensorRt {
    std::function<nvinfer1::Dims(const std::string& output, nvinfer1::Dims image)> shape_of;
    std::function<void(nvinfer1::Dims image, const nvinfer1::Addresses&)> compute;
    size_t working_memory = size_t{64} << 20U;  // which a build needs as its workspace too
    int refusals = 0;                           // of the plans that it is next given
};

inline TensorRt& tensor_rt() {
    static TensorRt only;
    return only;
}

}  // namespace doubles

namespace nvinfer1 {

struct ILogger {
    enum class Severity { kINTERNAL_ERROR, kERROR, kWARNING };

    virtual ~ILogger() = default;
    virtual void log(Severity severity, const char* message) noexcept = 0;
};

struct IOptimizationProfile {
    bool setDimensions(const char* /*name*/, OptProfileSelector which, const Dims& shape) {
        shapes.at(static_cast<size_t>(which)) = shape;
        return true;
    }

    [[nodiscard]] bool allows(const Dims& shape) const {
        for (size_t axis = 0; axis < 4; ++axis) {
            if (shape.d[axis] < shapes[0].d[axis] || shape.d[axis] > shapes[2].d[axis])
                return false;
        }
        return true;
    }

    std::array<Dims, 3> shapes{};
};

// A plan is its profile's bytes.
struct IHostMemory {
    [[nodiscard]] const void* data() const { return &profile; }
    [[nodiscard]] size_t size() const { return sizeof profile; }

    IOptimizationProfile profile;
};

struct IBuilderConfig {
    void setMemoryPoolLimit(MemoryPoolType /*pool*/, size_t bytes) { workspace = bytes; }
    void clearFlag(BuilderFlag /*flag*/) {}
    int addOptimizationProfile(const IOptimizationProfile* added) {
        profile = *added;
        return 0;
    }

    size_t workspace = SIZE_MAX;
    IOptimizationProfile profile;
};

struct INetworkDefinition {};

struct IBuilder {
    IBuilderConfig* createBuilderConfig() { return new IBuilderConfig; }
    INetworkDefinition* createNetworkV2(uint32_t /*flags*/) { return new INetworkDefinition; }
    IOptimizationProfile* createOptimizationProfile() { return &profile; }

    IHostMemory* buildSerializedNetwork(INetworkDefinition& /*network*/, IBuilderConfig& config) {
        if (config.workspace >= doubles::tensor_rt().working_memory) {
            return new IHostMemory{config.profile};
        }
        logger->log(ILogger::Severity::kWARNING, "A tactic is skipped");
        logger->log(ILogger::Severity::kERROR, "OutOfMemory");
        logger->log(ILogger::Severity::kERROR, "The build failed");
        return nullptr;
    }

    ILogger* logger;
    IOptimizationProfile profile;
};

struct IExecutionContext {
    bool setInputShape(const char* /*name*/, const Dims& shape) {
        image = shape;
        return profile.allows(shape);
    }

    [[nodiscard]] Dims getTensorShape(const char* name) const {
        return doubles::tensor_rt().shape_of(name, image);
    }

    bool setTensorAddress(const char* name, void* address) {
        addresses[name] = address;
        return doubles::gpu().blocks.count(address) > 0;
    }

    bool enqueueV3(cudaStream_t stream) {
        stream->queued.emplace_back([this] { doubles::tensor_rt().compute(image, addresses); });
        return true;
    }

    IOptimizationProfile profile;
    Dims image;
    Addresses addresses;
};

struct ICudaEngine {
    IExecutionContext* createExecutionContext() { return new IExecutionContext{profile, {}, {}}; }
    [[nodiscard]] DataType getTensorDataType(const char* /*name*/) const {
        return DataType::kFLOAT;
    }
    [[nodiscard]] size_t getDeviceMemorySizeV2() const {
        return doubles::tensor_rt().working_memory;
    }

    IOptimizationProfile profile;
};

struct IRuntime {
    // Like the real one, it trusts the plan.
    ICudaEngine* deserializeCudaEngine(const void* plan, size_t /*size*/) {
        if (doubles::tensor_rt().refusals-- > 0) return nullptr;
        auto* engine = new ICudaEngine;
        std::memcpy(engine->profile.shapes.data(), plan, sizeof engine->profile.shapes);
        return engine;
    }
};

inline IBuilder* createInferBuilder(ILogger& logger) { return new IBuilder{&logger, {}}; }
inline IRuntime* createInferRuntime(ILogger& /*logger*/) { return new IRuntime; }

}  // namespace nvinfer1
