// edgecount-tensorrt-builder FILE PRECISION WORKSPACE [INPUT LEAST MOST]...
//
// The library runs this, since TensorRT's builder never gives its memory back. It answers with a
// plan that follows its own digest, or else with the reason why there is none.
#include <NvOnnxParser.h>

#include <iterator>
#include <sstream>
#include <vector>

#include "backends/tensor_rt/library.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace edgecount::tensor_rt {
namespace {

constexpr size_t kFirstRange = 4;  // of the words

nvinfer1::Dims shape_in(const std::string& word) {
    std::istringstream sides(word);
    return dimensions_of(std::vector<int>(std::istream_iterator<int>(sides), {}));
}

void add_profile(nvinfer1::IBuilder& builder, nvinfer1::IBuilderConfig& config,
                 const std::vector<std::string>& words) {
    using Selector = nvinfer1::OptProfileSelector;
    nvinfer1::IOptimizationProfile* shapes = builder.createOptimizationProfile();
    bool is_set = shapes != nullptr;
    for (size_t at = kFirstRange; is_set && at < words.size(); at += 3) {
        const char* input = words[at].c_str();
        const nvinfer1::Dims most = shape_in(words.at(at + 2));
        is_set = shapes->setDimensions(input, Selector::kMIN, shape_in(words[at + 1])) &&
                 shapes->setDimensions(input, Selector::kOPT, most) &&
                 shapes->setDimensions(input, Selector::kMAX, most);
    }
    require(is_set && config.addOptimizationProfile(shapes) >= 0, "set the shapes of the model");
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

std::string build_plan(const std::vector<std::string>& words) {
    select_gpu();
    const auto builder = owned(nvinfer1::createInferBuilder(logger()), "start its builder");
    const auto config = owned(builder->createBuilderConfig(), "start its builder");
    config->setMemoryPoolLimit(nvinfer1::MemoryPoolType::kWORKSPACE, std::stoull(words.at(3)));
    config->clearFlag(nvinfer1::BuilderFlag::kTF32);  // it rounds in a way that export never saw
    const uint32_t flags = set_typing(*config, words[2]);
    const auto network = owned(builder->createNetworkV2(flags), "start a network");
    // It owns the weights, so it must outlive the build.
    const auto parser = owned(nvonnxparser::createParser(*network, logger()), "start its parser");
    require(parser->parseFromFile(words[1].c_str(), 0), "parse the model");
    if (words.size() > kFirstRange) add_profile(*builder, *config, words);
    const auto plan = owned(builder->buildSerializedNetwork(*network, *config), "build the model");
    return {static_cast<const char*>(plan->data()), plan->size()};
}

}  // namespace
}  // namespace edgecount::tensor_rt

int main(int count, char** words) {
    using namespace edgecount;
    try {
        yield_to_parent();
        const std::string plan = tensor_rt::build_plan({words, words + count});
        return answer_parent(sha256(plan) + plan) ? 0 : 1;
    } catch (const std::exception& error) {
        (void)answer_parent(error.what());
        return 1;
    }
}
