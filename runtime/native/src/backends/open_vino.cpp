// OpenVINO on the CPU.
#include <openvino/runtime/core.hpp>

#include "backends/engine.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

// Compiled for the tiles' own shape: only then do INT8 layers read the pixels as they lie.
class OpenVinoEngine final : public Engine {
  public:
    explicit OpenVinoEngine(const EngineSpec& spec) : spec_(spec) {
        attempt("load", [&] { model_ = core_.read_model(spec.file); });
    }

    [[nodiscard]] double memory(Size tile) const override {
        const double per_value = spec_.variant.precision == "int8" ? 2.5 : 6;
        const double per_pixel = 3 + per_value * spec_.manifest.activations_per_pixel;
        return 64.0 * kMiB + per_pixel * static_cast<double>(tile.pixels()) +
               buffer_bytes(spec_.manifest, tile);
    }

    [[nodiscard]] double shared_memory() const override { return 56.0 * kMiB; }

    Buffers prepare(Size tile) override {
        request_ = {};
        Buffers buffers = buffers_.resize(spec_.manifest, tile);
        attempt("prepare", [&] { compile(tile); });
        if (!spec_.cache_dir.empty()) trim_cache(cache_folder(), "");
        return buffers;
    }

    void run() override {
        attempt("run", [&] { request_.infer(); });
    }

  private:
    void compile(Size tile) {
        const auto width = static_cast<size_t>(tile.width);
        const auto height = static_cast<size_t>(tile.height);
        const ov::Shape image{1, height, width, 3};
        model_->reshape(ov::PartialShape(image));
        request_ = core_.compile_model(model_, "CPU", settings()).create_infer_request();
        // It refuses tensors whose shapes are not the network's, so a wrong manifest overruns
        // nothing.
        request_.set_tensor("image", ov::Tensor(ov::element::u8, image, buffers_.image.data()));
        for (size_t index = 0; index < buffers_.outputs.size(); ++index) {
            const Output& output = spec_.manifest.outputs[index];
            const std::vector<int64_t> sides = spec_.manifest.shape_of(output, tile);
            const ov::Shape map(sides.begin(), sides.end());
            request_.set_tensor(output.name,
                                ov::Tensor(ov::element::f32, map, buffers_.outputs[index].data()));
        }
    }

    // It keeps a file for each shape, under names of its own.
    [[nodiscard]] std::string cache_folder() const { return spec_.cache_dir + "/native-openvino"; }

    [[nodiscard]] ov::AnyMap settings() const {
        ov::AnyMap settings{
            {"PERFORMANCE_HINT", "LATENCY"},
            // Left alone, it computes in bfloat16 or float16 where it can, and the count moves.
            {"INFERENCE_PRECISION_HINT", "f32"},
            {"INFERENCE_NUM_THREADS", spec_.threads},
            // Pinned threads would fight another counter for the same cores.
            {"ENABLE_CPU_PINNING", false},
        };
        if (!spec_.cache_dir.empty()) settings["CACHE_DIR"] = cache_folder();
        return settings;
    }

    template <class Step>
    void attempt(const char* name, Step step) const {
        try {
            step();
        } catch (const ov::Exception& error) {
            fail(EDGECOUNT_BACKEND_FAILED, "OpenVINO cannot ", name, " ", spec_.file, " (",
                 one_line(error.what()), "); export it again, or upgrade OpenVINO");
        }
    }

    EngineSpec spec_;
    ov::Core core_;
    std::shared_ptr<ov::Model> model_;
    HostBuffers buffers_;
    ov::InferRequest request_;
};

}  // namespace

std::unique_ptr<Engine> start_open_vino(const EngineSpec& spec) {
    return std::make_unique<OpenVinoEngine>(spec);
}

}  // namespace edgecount
