// A libFuzzer target for the parsers: manifests, zones, bay readers and pictures.
// Each sees every input, so
// files of all kinds seed it. It may only refuse one with an Error.
#include <sys/mman.h>
#include <unistd.h>

#include "../program/pictures.hpp"
#include "bundle/bundle.hpp"
#include "detection/slicing.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "zones/reports.hpp"

namespace edgecount {
namespace {

void fuzz_manifest(const std::string& content) {
    const Manifest manifest = parse_manifest(content, "manifest");
    if (manifest.boxes) (void)Slicer(manifest, {1920, 1080}, 0, kMiB).memory();
    for (const Size shape : manifest.grid.shapes_by_work({1920, 1080})) {
        (void)manifest.grid.tiles({0, 0, 1920, 1080}, shape);
    }
}

// They are drawn too, since that is where a wild corner does harm.
void fuzz_zones(const std::string& content) {
    Zones zones = parse_zones(content, "zones");
    Manifest manifest;
    manifest.stride = 8;
    manifest.decoder = PeakDecoder{0.5F, 1};
    manifest.classes = {{"car"}, {"person", false, false}};
    zones.choose_classes(manifest.classes);
    const Geometry geometry{{480, 320}, {240, 160}};
    const ZoneCounter counts(manifest, geometry, zones, {}, 8 * kMiB);
    const ZoneReports reports(zones, geometry, manifest.classes);
    if (!zones.ground.empty()) (void)zones.projection_on(geometry.original);
    (void)counts.extent();
}

void fuzz_bay_reader(const std::string& content) { (void)BayReader(content).log_odds({}); }

void fuzz_picture(const std::string& content) {
    static const int file = memfd_create("picture", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, content.data(), content.size(), 0) < 0) abort();
    (void)read_picture(text("/proc/self/fd/", file), kMiB, content.size() % 2 == 0 ? 1 : 0.3);
}

}  // namespace
}  // namespace edgecount

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace edgecount;
    const std::string content(data, data + size);
    for (const auto fuzz : {fuzz_manifest, fuzz_zones, fuzz_bay_reader, fuzz_picture}) {
        try {
            fuzz(content);
        } catch (const Error&) {
            continue;
        }
    }
    return 0;
}
