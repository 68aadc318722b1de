#include "backends/tensor_rt/frames.hpp"

#include <cmath>
#include <cstring>

#include "bundle/readout.hpp"
#include "images/grey.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace edgecount::tensor_rt {
namespace {

constexpr std::array<Size, 2> kLargestFrames{{{1920, 1088}, {4096, 3072}}};
constexpr int kTaps = 8;             // numbers for each row or column, as convert.onnx has them
constexpr size_t kMostPeaks = 1024;  // as peaks.onnx has it

Graph start_graph(const Network& network, const char* name, const std::vector<Range>& ranges) {
    const std::string file = beside_library(text("edgecount-", name, ".onnx").c_str());
    const std::optional<std::string> digest = sha256_of_file(file);
    if (!digest) fail(EDGECOUNT_BACKEND_FAILED, file, " is missing; install it beside the library");
    return {network.spec(), {file, *digest, "fp32", ranges}};
}

Planes planes_of(size_t pixels) { return {gpu_memory(pixels + 1), gpu_memory(pixels / 2 + 1)}; }

Size colours_of(Size size) { return {divide_up(size.width, 2), divide_up(size.height, 2)}; }

Size cells_in(const Network& network, Size tile) {
    const int stride = network.spec().manifest.stride;
    return {tile.width / stride, tile.height / stride};
}

size_t taps_bytes(int length) { return Size{kTaps, length}.pixels() * sizeof(float); }

// One axis of a tile: its length, and from where in it lie which pixels of the resized image.
struct Axis {
    int length, corner, first, stop;
};

// Four rows of `length`: the two pixels that each place blends, and their weights, as `Resizer`'s.
// The plane has `from` pixels and is resized to `to`, one for each `step` of the image's.
void write_taps(const Axis& axis, int from, int to, int step, float* taps) {
    const auto length = static_cast<size_t>(axis.length);
    std::fill_n(taps, 4 * length, 0.0F);
    taps += axis.corner;
    for (int pixel = axis.first; pixel < axis.stop; ++pixel, ++taps) {
        const int own = pixel / step;
        const double exact = (own + 0.5) * (static_cast<double>(from) / to) - 0.5;
        const double place = std::nearbyint(std::clamp(exact, 0.0, from - 1.0) * 32) / 32;
        const double before = std::floor(place);
        taps[0] = static_cast<float>(before);
        taps[length] = static_cast<float>(std::min(before + 1, from - 1.0));
        taps[3 * length] = static_cast<float>(place - before);
        taps[2 * length] = 1 - taps[3 * length];
    }
}

std::array<Output, 4> listed_maps(const Manifest& manifest) {
    const auto classes = static_cast<int>(manifest.classes.size());
    return {{{"score", 1}, {"offset", 2}, {"log_size", 2}, {"class_logits", classes}}};
}

std::vector<Range> ranges_of(const std::array<Output, 4>& maps, Size cells) {
    std::vector<Range> ranges;
    ranges.reserve(maps.size());
    for (const auto& [name, channels] : maps) {
        ranges.push_back({name, {channels, 1, 1}, {channels, cells.height, cells.width}});
    }
    return ranges;
}

}  // namespace

Converter::Converter(const Network& network, Size frame, Size largest_frame)
    : frame_(frame),
      halve_(start_graph(network, "halve",
                         {{"plane", {2, 2, 1}, {largest_frame.height, largest_frame.width, 2}}})),
      convert_(start_graph(
          network, "convert",
          {{"luma", {1, 1, 1}, {largest_frame.height, largest_frame.width, 1}},
           {"chroma", {1, 1, 2}, {largest_frame.height / 2, largest_frame.width / 2, 2}},
           {"rows", {kTaps, 1}, {kTaps, network.largest_tile().height}},
           {"columns", {kTaps, 1}, {kTaps, network.largest_tile().width}}})),
      planes_(planes_of(frame.pixels())),
      halves_{planes_of(frame.pixels() / 4), planes_of(frame.pixels() / 16)},
      rows_(taps_bytes(network.largest_tile().height)),
      columns_(taps_bytes(network.largest_tile().width)),
      padding_(sizeof(float)) {
    convert_.bind("rows", rows_.device.get());
    convert_.bind("columns", columns_.device.get());
    convert_.bind("padding", padding_.device.get());
}

size_t Converter::memory() const {
    return halve_.memory() + convert_.memory() + 2 * frame_.pixels() + rows_.bytes + columns_.bytes;
}

// TensorRT wants its inputs aligned and with no pitch, so a frame on the GPU is copied too.
void Converter::load(const Frame& frame, const Queue& queue) {
    const auto width = static_cast<size_t>(frame_.width);
    for (size_t plane = 0; plane < 2; ++plane) {
        const auto& [data, stride] = frame.planes[plane];
        check(cudaMemcpy2DAsync(planes_[plane].get(), width, data, stride, width,
                                static_cast<size_t>(frame_.height) >> plane, cudaMemcpyDefault,
                                queue.stream()),
              "read the frame");
    }
    halved_for_ = {};
    queue.wait();
}

void Converter::halve_for(Size scaled, const Queue& queue) {
    halved_for_ = {};
    for (size_t plane = 0; plane < 2; ++plane) {
        const Size to = plane == 0 ? scaled : colours_of(scaled);
        auto& [address, size] = halved_[plane];
        address = planes_[plane].get();
        size = plane == 0 ? frame_ : colours_of(frame_);
        for (size_t turn = 0; size.width >= 2 * to.width && size.height >= 2 * to.height; ++turn) {
            halve_.reshape("plane", {size.height, size.width, static_cast<int>(plane) + 1});
            halve_.bind("plane", address);
            address = halves_[turn % 2][plane].get();
            size = {size.width / 2, size.height / 2};
            halve_.bind("half", address);
            halve_.run(queue);
            queue.wait();
        }
    }
    halved_for_ = scaled;
}

void Converter::convert(const TileOrder& order, const Buffer& image, const Queue& queue) {
    if (halved_for_ != order.scaled) halve_for(order.scaled, queue);
    const Box seen = order.window.within({0, 0, order.scaled.width, order.scaled.height});
    const Axis across{order.shape.width, order.corner.width, seen.left, seen.right};
    const Axis down{order.shape.height, order.corner.height, seen.top, seen.bottom};
    for (size_t plane = 0; plane < 2; ++plane) {
        const auto& [address, from] = halved_[plane];
        const Size to = plane == 0 ? order.scaled : colours_of(order.scaled);
        const int step = static_cast<int>(plane) + 1;
        const char* name = plane == 0 ? "luma" : "chroma";
        convert_.reshape(name, {from.height, from.width, step});
        convert_.bind(name, address);
        write_taps(across, from.width, to.width, step,
                   columns_.floats() + plane * Size{kTaps / 2, across.length}.pixels());
        write_taps(down, from.height, to.height, step,
                   rows_.floats() + plane * Size{kTaps / 2, down.length}.pixels());
    }
    convert_.reshape("rows", {kTaps, down.length});
    convert_.reshape("columns", {kTaps, across.length});
    convert_.bind(kInput, image.device.get());
    *padding_.floats() = order.padding;
    queue.upload(rows_, taps_bytes(down.length));
    queue.upload(columns_, taps_bytes(across.length));
    queue.upload(padding_, padding_.bytes);
    convert_.run(queue);
}

PeakFinder::PeakFinder(const Network& network)
    : maps_(listed_maps(network.spec().manifest)),
      row_(6 + network.spec().manifest.classes.size()),
      graph_(start_graph(network, "peaks",
                         ranges_of(maps_, cells_in(network, network.largest_tile())))),
      faintest_(sizeof(float)),
      reach_(sizeof(float)),
      summary_(2 * sizeof(float)),
      peaks_(kMostPeaks * row_ * sizeof(float)) {
    const Manifest& manifest = network.spec().manifest;
    const float spacing = manifest.decoder->spacing;
    *reach_.floats() = spacing > 0 ? spacing / static_cast<float>(manifest.stride) : INFINITY;
    graph_.bind("faintest", faintest_.device.get());
    graph_.bind("reach", reach_.device.get());
    graph_.bind("summary", summary_.device.get());
    graph_.bind("peaks", peaks_.device.get());
}

bool PeakFinder::suits(const Manifest& manifest) {
    return manifest.counts_peaks && manifest.has_output("offset") && manifest.decoder &&
           manifest.decoder->radius == 1;
}

template <class Visit>
void PeakFinder::each_value(const Network& network, Size cells, Visit visit) const {
    size_t column = 1;  // the first is the peak's cell
    for (const auto& [name, channels] : maps_) {
        const Buffer* map = network.output(name.c_str());
        for (size_t channel = 0; channel < static_cast<size_t>(channels); ++channel, ++column) {
            for (size_t peak = 0; map != nullptr && peak < count_; ++peak) {
                const float* row = peaks_.floats() + peak * row_;
                const size_t cell = channel * cells.pixels() + static_cast<size_t>(row[0]);
                visit(row[column], map->floats()[cell]);
            }
        }
    }
}

bool PeakFinder::find(const Network& network, const TileOrder& order, const Queue& queue) {
    const Size cells = cells_in(network, order.shape);
    for (const auto& [name, channels] : maps_) {
        // A map that the network lacks is read from another, and then ignored.
        const Buffer* map = network.output(name.c_str());
        graph_.reshape(name.c_str(), {channels, cells.height, cells.width});
        graph_.bind(name.c_str(), (map != nullptr ? map : network.output("offset"))->device.get());
    }
    *faintest_.floats() = order.faintest;
    queue.upload(faintest_, faintest_.bytes);
    queue.upload(reach_, reach_.bytes);
    graph_.run(queue);
    queue.download(summary_, summary_.bytes);
    queue.wait();
    const float count = summary_.floats()[0];
    if (!(count >= 0 && count <= kMostPeaks) || !std::isfinite(summary_.floats()[1])) return false;
    count_ = static_cast<size_t>(count);
    queue.download(peaks_, count_ * row_ * sizeof(float));
    queue.wait();
    for (size_t peak = 0; peak < count_; ++peak) {
        const float cell = peaks_.floats()[peak * row_];
        if (!(cell >= 0 && cell < static_cast<float>(cells.pixels()))) return false;
    }
    std::fill_n(network.output("score")->floats(), cells.pixels(), 0.0F);
    each_value(network, cells, [](float listed, float& value) { value = listed; });
    return true;
}

bool PeakFinder::agrees(const Network& network, const TileOrder& order) const {
    const Manifest& manifest = network.spec().manifest;
    std::vector<const float*> buffers;
    buffers.reserve(manifest.outputs.size());
    for (const Output& output : manifest.outputs) {
        buffers.push_back(network.output(output.name.c_str())->floats());
    }
    const Maps maps = maps_of(manifest, cells_in(network, order.shape), buffers);
    std::vector<size_t> expected, listed;
    for (int row = 0; row < maps.cells.height; ++row) {
        for (int column = 0; column < maps.cells.width; ++column) {
            if (is_peak(maps, {order.faintest, 1, manifest.decoder->spacing}, column, row)) {
                expected.push_back(maps.index(column, row));
            }
        }
    }
    for (size_t peak = 0; peak < count_; ++peak) {
        listed.push_back(static_cast<size_t>(peaks_.floats()[peak * row_]));
    }
    std::sort(listed.begin(), listed.end());
    bool same = listed == expected;
    each_value(network, maps.cells, [&](float given, float value) { same &= given == value; });
    return same;
}

Frames::Frames(const Network& network, Size frame) : size_(frame) {
    try {
        start(network);
    } catch (const Error& error) {
        give_up(error.what());
    }
}

void Frames::start(const Network& network) {
    const auto largest = std::find_if(kLargestFrames.begin(), kLargestFrames.end(), [&](Size each) {
        return size_.width <= each.width && size_.height <= each.height;
    });
    if (largest == kLargestFrames.end()) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the GPU takes frames of up to ",
             kLargestFrames.back().width, "x", kLargestFrames.back().height);
    }
    converter_.emplace(network, size_, *largest);
    if (PeakFinder::suits(network.spec().manifest)) finder_.emplace(network);
    if (memory() > network.spec().max_memory / 4) {  // the rest of the count needs room too
        fail(EDGECOUNT_OUT_OF_MEMORY, "the GPU needs a memory budget of ", 4 * memory() / kMiB + 1,
             " MiB to take frames; raise it");
    }
}

void Frames::give_up(const std::string& fault) {
    fault_ = fault;
    converter_.reset();
    finder_.reset();
}

size_t Frames::memory() const {
    const size_t on_gpu =
        (converter_ ? converter_->memory() : 0) + (finder_ ? finder_->memory() : 0);
    return 3 * size_.pixels() / 2 + (shares_memory_ ? on_gpu : 0);
}

Frame Frames::take(const Frame& given) {
    given_ = on_cpu_ = given;
    is_loaded_ = false;
    is_fetched_ = !given.is_on_gpu;
    if (given.is_on_gpu) {
        const auto width = static_cast<size_t>(size_.width);
        copy_.resize(3 * size_.pixels() / 2);
        on_cpu_.planes = {{{copy_.data(), width}, {&copy_[size_.pixels()], width}, {}}};
    }
    on_cpu_.is_on_gpu = false;
    on_cpu_.gpu = this;
    return on_cpu_;
}

void Frames::fetch_rows(size_t plane, int first, int count, int step) {
    const auto width = static_cast<size_t>(size_.width);
    const auto top = static_cast<size_t>(first), apart = static_cast<size_t>(step);
    const auto& [data, stride] = given_.planes[plane];
    select_gpu();
    check(cudaMemcpy2DAsync(&copy_[plane * size_.pixels() + top * width], apart * width,
                            data + top * stride, apart * stride, width, static_cast<size_t>(count),
                            cudaMemcpyDefault, queue_.stream()),
          "read the frame");
    queue_.wait();
}

void Frames::fetch(const Box& area) {
    if (is_fetched_ || area.empty()) return;
    fetch_rows(0, area.top, area.size().height, 1);
    fetch_rows(1, area.top / 2, divide_up(area.bottom, 2) - area.top / 2, 1);
    is_fetched_ = area.size().height == size_.height;
}

void Frames::fetch_grey() {
    if (is_fetched_) return;
    const int rows = GreySampler::sample_size(size_).height, step = size_.height / rows;
    bool is_even = true;
    for (int row = 0; row < rows; ++row) {
        is_even &= sampled_place(row, rows, size_.height) == Size{row, step}.pixels();
    }
    fetch_rows(0, 0, is_even ? rows : size_.height, is_even ? step : 1);
}

bool Frames::run(Engine& engine, const TileOrder& order) {
    if (!converter_) {
        fetch({0, 0, size_.width, size_.height});
        return false;
    }
    auto& network = dynamic_cast<Network&>(engine);
    // No export has run these graphs on this GPU, so the first tile of each size is checked.
    const bool is_new = std::find(checked_.begin(), checked_.end(), order.scaled) == checked_.end();
    select_gpu();
    if (!is_loaded_) converter_->load(given_, queue_);
    is_loaded_ = true;
    converter_->convert(order, network.image(), queue_);
    network.compute(queue_);
    if (order.wants_pixels || is_new) queue_.download(network.image(), network.image().bytes);
    const bool is_listed = finder_ && order.faintest > 0 && finder_->find(network, order, queue_);
    if (!is_listed || is_new) network.download_outputs(queue_);
    if (!is_new) return true;
    if (has_cpus_pixels(network.image(), order) &&
        (!is_listed || finder_->agrees(network, order))) {
        checked_.push_back(order.scaled);
        return true;
    }
    give_up("the GPU's pixels or peaks differ from the CPU's; please report it");
    return false;
}

bool Frames::has_cpus_pixels(const Buffer& image, const TileOrder& order) {
    fetch({0, 0, size_.width, size_.height});
    std::vector<uint8_t> expected(image.bytes);
    TileReader(EDGECOUNT_NV12, size_, order.scaled)
        .fill(on_cpu_, order.window, expected.data(), order.shape, order.corner, order.padding);
    return std::memcmp(expected.data(), image.host.get(), image.bytes) == 0;
}

}  // namespace edgecount::tensor_rt
