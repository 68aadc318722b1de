// Runs a real ONNX file for the double of TensorRT, on the memory of the double of CUDA.
#pragma once

#include <dlfcn.h>
#include <doctest/doctest.h>
#include <onnxruntime_c_api.h>

#include <algorithm>
#include <memory>

#include "NvInfer.h"

namespace doubles {

inline const OrtApi& ort() {
    static void* const library = dlopen(ONNXRUNTIME_FILE, RTLD_NOW);
    const auto base = reinterpret_cast<decltype(&OrtGetApiBase)>(dlsym(library, "OrtGetApiBase"));
    return *base()->GetApi(ORT_API_VERSION);
}

inline void must(OrtStatus* status) {
    if (status != nullptr) FAIL(std::string(ort().GetErrorMessage(status)));
}

// Makes one of ONNX Runtime's objects, which is released at the end of the scope.
template <class Object, class Create, class... Arguments>
auto made(void (*release)(Object*), Create create, Arguments... arguments) {
    Object* object = nullptr;
    must(create(arguments..., &object));
    return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

inline size_t value_size(const std::string& name) {
    const std::array<std::string, 5> pixels{"plane", "half", "luma", "chroma", "image"};
    return std::count(pixels.begin(), pixels.end(), name) > 0 ? 1 : sizeof(float);
}

inline void run_in_onnx_runtime(const std::string& file, nvinfer1::Shapes shapes,
                                const nvinfer1::Addresses& addresses) {
    const OrtApi& api = ort();
    const auto environment = made(api.ReleaseEnv, api.CreateEnv, ORT_LOGGING_LEVEL_FATAL, "test");
    const auto options = made(api.ReleaseSessionOptions, api.CreateSessionOptions);
    must(api.SetIntraOpNumThreads(options.get(), 1));
    const auto session =
        made(api.ReleaseSession, api.CreateSession, environment.get(), file.c_str(), options.get());
    const auto host =
        made(api.ReleaseMemoryInfo, api.CreateCpuMemoryInfo, OrtDeviceAllocator, OrtMemTypeDefault);
    shapes["padding"] = shapes["faintest"] = shapes["reach"] = {1, {1}};  // these have no other
    std::vector<std::unique_ptr<OrtValue, void (*)(OrtValue*)>> held;
    std::vector<OrtValue*> inputs;
    std::vector<const char*> input_names, output_names;
    for (const auto& [name, address] : addresses) {
        (shapes.count(name) > 0 ? input_names : output_names).push_back(name.c_str());
        if (shapes.count(name) == 0) continue;
        held.push_back(made(api.ReleaseValue, api.CreateTensorWithDataAsOrtValue, host.get(),
                            address, gpu().blocks.at(address), shapes[name].d.data(),
                            static_cast<size_t>(shapes[name].nbDims),
                            value_size(name) == 1 ? ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8
                                                  : ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT));
        inputs.push_back(held.back().get());
    }
    std::vector<OrtValue*> outputs(output_names.size());
    must(api.Run(session.get(), nullptr, input_names.data(), inputs.data(), inputs.size(),
                 output_names.data(), outputs.size(), outputs.data()));
    for (size_t index = 0; index < outputs.size(); ++index) {
        held.emplace_back(outputs[index], api.ReleaseValue);
        const auto shape =
            made(api.ReleaseTensorTypeAndShapeInfo, api.GetTensorTypeAndShape, outputs[index]);
        size_t count = 0;
        void *values = nullptr, *target = addresses.at(output_names[index]);
        must(api.GetTensorShapeElementCount(shape.get(), &count));
        must(api.GetTensorMutableData(outputs[index], &values));
        const size_t bytes = count * value_size(output_names[index]);
        REQUIRE(bytes <= gpu().blocks.at(target));
        std::memcpy(target, values, bytes);
    }
}

}  // namespace doubles
