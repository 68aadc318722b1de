// edgecount-tensorrt-builder FILE PRECISION ALIGNMENT WIDTH HEIGHT WORKSPACE
//
// The library runs this, since TensorRT's builder never gives its memory back. It answers with a
// plan that follows its own digest, or else with the reason why there is none.
#include <NvOnnxParser.h>

#include <vector>

#include "backends/tensor_rt/library.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace edgecount::tensor_rt {
namespace {

struct Recipe {
    std::string file, precision;
    int alignment;
    Size largest;
    size_t workspace;  // bytes that one layer may work in
};

Recipe recipe_of(const std::vector<std::string>& words) {
    const auto number = [&](size_t index) { return std::stoi(words.at(index)); };
    return {words.at(1), words.at(2), number(3), {number(4), number(5)}, std::stoull(words.at(6))};
}

// Makes the types in the file the ones that run, and returns the network's flags.
uint32_t set_typing([[maybe_unused]] nvinfer1::IBuilderConfig& config,
                    [[maybe_unused]] const std::string& precision) {
    using Flag [[maybe_unused]] = nvinfer1::NetworkDefinitionCreationFlag;
#if NV_TENSORRT_MAJOR >= 11
    return 0;  // every network is strongly typed
#elif NV_TENSORRT_MAJOR == 10
    return 1U << static_cast<uint32_t>(Flag::kSTRONGLY_TYPED);
#else
    if (precision != "fp32") config.setFlag(nvinfer1::BuilderFlag::kFP16);
    if (precision == "int8") {
        config.setFlag(nvinfer1::BuilderFlag::kINT8);
        config.setFlag(nvinfer1::BuilderFlag::kOBEY_PRECISION_CONSTRAINTS);
    }
    return 1U << static_cast<uint32_t>(Flag::kEXPLICIT_BATCH);
#endif
}

std::string build_plan(const Recipe& recipe) {
    select_gpu();
    const auto builder = owned(nvinfer1::createInferBuilder(logger()), "start its builder");
    const auto config = owned(builder->createBuilderConfig(), "start its builder");
    config->setMemoryPoolLimit(nvinfer1::MemoryPoolType::kWORKSPACE, recipe.workspace);
    config->clearFlag(nvinfer1::BuilderFlag::kTF32);  // it rounds in a way that export never saw
    const uint32_t flags = set_typing(*config, recipe.precision);
    const auto network = owned(builder->createNetworkV2(flags), "start a network");
    // It owns the weights, so it must outlive the build.
    const auto parser = owned(nvonnxparser::createParser(*network, logger()), "start its parser");
    require(parser->parseFromFile(recipe.file.c_str(), 0), "parse the model");
    nvinfer1::IOptimizationProfile* shapes = builder->createOptimizationProfile();
    const int side = recipe.alignment;
    using Selector = nvinfer1::OptProfileSelector;
    require(shapes != nullptr &&
                shapes->setDimensions(kInput, Selector::kMIN, image_shape({side, side})) &&
                shapes->setDimensions(kInput, Selector::kOPT, image_shape(recipe.largest)) &&
                shapes->setDimensions(kInput, Selector::kMAX, image_shape(recipe.largest)) &&
                config->addOptimizationProfile(shapes) >= 0,
            "set the shapes of the model");
    const auto plan = owned(builder->buildSerializedNetwork(*network, *config), "build the model");
    return {static_cast<const char*>(plan->data()), plan->size()};
}

}  // namespace
}  // namespace edgecount::tensor_rt

int main(int count, char** words) {
    using namespace edgecount;
    try {
        yield_to_parent();
        const std::string plan =
            tensor_rt::build_plan(tensor_rt::recipe_of({words, words + count}));
        return answer_parent(sha256(plan) + plan) ? 0 : 1;
    } catch (const std::exception& error) {
        (void)answer_parent(error.what());
        return 1;
    }
}
