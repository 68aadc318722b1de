// A test double of the part of TensorRT 10.3 that the back end uses. The test supplies the network.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <sstream>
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
using Shapes = std::map<std::string, Dims>;

}  // namespace nvinfer1

namespace doubles {

struct TensorRt {
    std::function<nvinfer1::Dims(const std::string& output, nvinfer1::Dims image)> shape_of;
    std::function<void(nvinfer1::Dims image, const nvinfer1::Addresses&)> compute;
    // Runs one of the graphs that have no weights.
    std::function<void(const std::string& file, const nvinfer1::Shapes&,
                       const nvinfer1::Addresses&)>
        run_graph;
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
    bool setDimensions(const char* name, OptProfileSelector which, const Dims& shape) {
        shapes[name].at(static_cast<size_t>(which)) = shape;
        return true;
    }

    [[nodiscard]] bool allows(const char* name, const Dims& shape) const {
        if (shapes.empty()) return true;  // the file has one shape
        const auto& [least, best, most] = shapes.at(name);
        for (size_t axis = 0; axis < shape.d.size(); ++axis) {
            if (shape.d[axis] < least.d[axis] || shape.d[axis] > most.d[axis]) return false;
        }
        return shape.nbDims == best.nbDims;
    }

    std::map<std::string, std::array<Dims, 3>> shapes;
};

// A plan is a line with the file's path, and for each input a line with its name and then its
// range.
struct IHostMemory {
    [[nodiscard]] const void* data() const { return bytes.data(); }
    [[nodiscard]] size_t size() const { return bytes.size(); }

    std::string bytes;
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

struct INetworkDefinition {
    std::string file;
};

struct IBuilder {
    IBuilderConfig* createBuilderConfig() { return new IBuilderConfig; }
    INetworkDefinition* createNetworkV2(uint32_t /*flags*/) { return new INetworkDefinition; }
    IOptimizationProfile* createOptimizationProfile() { return &profile; }

    IHostMemory* buildSerializedNetwork(INetworkDefinition& network, IBuilderConfig& config) {
        if (config.workspace >= doubles::tensor_rt().working_memory) {
            std::string plan = network.file + "\n";
            for (const auto& [name, range] : config.profile.shapes) {
                (plan += name + "\n").append(reinterpret_cast<const char*>(&range), sizeof range);
            }
            return new IHostMemory{plan};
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
    bool setInputShape(const char* name, const Dims& shape) {
        shapes[name] = shape;
        return !is_running && profile.allows(name, shape);
    }

    [[nodiscard]] Dims getTensorShape(const char* name) const {
        return doubles::tensor_rt().shape_of(name, shapes.at("image"));
    }

    bool setTensorAddress(const char* name, void* address) {
        addresses[name] = address;
        return !is_running && doubles::gpu().blocks.count(address) > 0;
    }

    bool enqueueV3(cudaStream_t stream) {
        is_running = true;
        stream->queued.emplace_back([this] {
            is_running = false;
            if (shapes.count("image") == 0)
                return doubles::tensor_rt().run_graph(file, shapes, addresses);
            doubles::tensor_rt().compute(shapes.at("image"), addresses);
        });
        return true;
    }

    std::string file;
    IOptimizationProfile profile;
    Shapes shapes;
    Addresses addresses;
    bool is_running = false;
};

struct ICudaEngine {
    IExecutionContext* createExecutionContext() {
        return new IExecutionContext{file, profile, {}, {}};
    }
    [[nodiscard]] DataType getTensorDataType(const char* /*name*/) const {
        return DataType::kFLOAT;
    }
    [[nodiscard]] size_t getDeviceMemorySizeV2() const {
        return doubles::tensor_rt().working_memory;
    }

    std::string file;
    IOptimizationProfile profile;
};

struct IRuntime {
    // Like the real one, it trusts the plan.
    ICudaEngine* deserializeCudaEngine(const void* plan, size_t size) {
        if (doubles::tensor_rt().refusals-- > 0) return nullptr;
        auto* engine = new ICudaEngine;
        std::istringstream content(std::string(static_cast<const char*>(plan), size));
        std::getline(content, engine->file);
        for (std::string name; std::getline(content, name);) {
            auto& range = engine->profile.shapes[name];
            content.read(reinterpret_cast<char*>(&range), sizeof range);
        }
        return engine;
    }
};

inline IBuilder* createInferBuilder(ILogger& logger) { return new IBuilder{&logger, {}}; }
inline IRuntime* createInferRuntime(ILogger& /*logger*/) { return new IRuntime; }

}  // namespace nvinfer1
