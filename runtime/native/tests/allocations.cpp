// After the first frame of a size, the library's own code allocates nothing.
#include <cstdlib>
#include <new>

#include "counting/counter.hpp"
#include "support.hpp"

namespace {

thread_local bool counting = false;
thread_local size_t allocations = 0;

}  // namespace

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    if (counting) ++allocations;
    return std::malloc(size);
}

void* operator new(size_t size) {
    void* memory = operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}

namespace edgecount {
namespace {

// A real engine, with what it allocates while it runs left out of the count.
class Excused final : public Engine {
  public:
    explicit Excused(const EngineSpec& spec) : engine_(built_backends().back().start(spec)) {}

    [[nodiscard]] double memory(Size tile) const override { return engine_->memory(tile); }
    Buffers prepare(Size tile) override { return engine_->prepare(tile); }
    void run() override {
        counting = false;
        engine_->run();
        counting = true;
    }

  private:
    std::unique_ptr<Engine> engine_;
};

constexpr const char* kRoad = R"({"ground": [
    {"pixel": [0, 0], "metres": [0, 9]}, {"pixel": [200, 0], "metres": [20, 9]},
    {"pixel": [0, 90], "metres": [0, 0]}, {"pixel": [200, 90], "metres": [20, 0]}], "features": [
    {"type": "LineString", "coordinates": [[100, 0], [100, 96]]},
    {"type": "Polygon", "coordinates": [[[0, 0], [200, 0], [200, 90], [0, 96]]]},
    {"geometry": {"type": "Polygon", "coordinates": [[[80, 20], [120, 20], [120, 70], [80, 70]]]},
     "properties": {"capacity": 1}}]})";

}  // namespace

TEST_CASE("no frame after the first allocates, though the first is empty") {
    Backend backend = built_backends().back();
    backend.start = [](const EngineSpec& spec) -> std::unique_ptr<Engine> {
        return std::make_unique<Excused>(spec);
    };
    edgecount_options options{};
    options.zones_json = kRoad;
    options.scale = 0.45;
    std::string bundle = kSquares;
    SUBCASE("by sum") {}
    SUBCASE("with a near pass") { bundle += "-near"; }
    SUBCASE("with a bay reader") { bundle += "-with-reader"; }
    SUBCASE("with a user's detector, in slices") {
        bundle += "-by-boxes";
        options.scale = 0.7;
    }
    bool watches = false;
    SUBCASE("with the savings") { watches = true; }
    allocations = 0;
    Counter counter(bundle, options, {backend});
    counter.stream().set_options({0.5, 0.1, 0, 0, 0, 0});
    constexpr size_t width = 200, height = 96;
    std::vector<uint8_t> nv12(width * height * 3 / 2, 128);
    edgecount_frame frame{
        EDGECOUNT_NV12, width, height, {{nv12.data(), nv12.size(), 0}, {}, {}}, 0};
    int occupied = 0;
    size_t for_the_first = 0;
    counting = true;
    for (size_t step = 0; step < 14; ++step) {
        std::fill(std::fill_n(nv12.begin(), width * height, 16), nv12.end(), 128);
        for (size_t y = 30; y < 70 && step > 0; ++y) {
            std::fill_n(&nv12[y * width + 10 * step], 40, 90);
            for (size_t x = 1; x < 40; x += 2) nv12[(height + y / 2) * width + 10 * step + x] = 240;
        }
        frame.time = 0.2 * static_cast<double>(step);
        Stream& stream = counter.stream();
        occupied += (watches ? stream.watch(frame) : stream.count(frame)).zones[1].taken;
        if (step == 0) std::swap(allocations, for_the_first);
    }
    const uint64_t crossings = counter.stream().finish().lines[0].backward;
    counting = false;
    CHECK(for_the_first > 0);
    CHECK(allocations == 0);
    CHECK(crossings == 1);
    CHECK(occupied > 0);
}

}  // namespace edgecount
