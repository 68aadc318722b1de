// A bundle: its manifest, and its files, each checked before it is used.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundle/classes.hpp"
#include "edgecount.h"
#include "geometry/grid.hpp"

namespace edgecount {

// An object is a cell of `score` that is above `threshold` and beats those within `radius`.
struct PeakDecoder {
    float threshold = 0;
    int radius = 0;
    float spacing = 0;  // if not 0, it need beat only those within this share of their size
};

// Which objects to take from a second pass over the image, at a quarter of its size.
struct NearPass {
    float threshold = 0;
    double least_size = 0;  // of the longer side, in pixels of the full pass
};

// The read-out of a user's detector. `boxes` and `scores` have a column for each candidate.
struct Boxes {
    Size input;  // the only one that its graph takes
    size_t candidates = 0;
    float threshold = 0;
    double iou = 0, same_class_iou = 0;  // over which the weaker of two boxes goes
    uint8_t padding = 0;                 // the grey around a smaller image
    bool centred = true;                 // or else that lies at the top left
    int shrinks_up_to = 0;               // a frame with a longer side is sliced
};

struct BundleFile {
    std::string name, sha256;
};

// What a variant found in one scene of the self-test, when it was exported.
struct SceneResult {
    double count = 0;
    std::vector<double> classes;
    std::vector<edgecount_object> objects;  // the strongest few
};

// One back end at one precision. The first of `files` is the one that the engine opens.
struct Variant {
    std::string backend, precision;
    std::vector<BundleFile> files;
    bool executed = true;        // or only simulated, when it was exported
    std::optional<bool> passed;  // its drift gate
    std::vector<SceneResult> self_test;

    // FP32 is what the gate compares with, so it needs no verdict, only not to have failed.
    [[nodiscard]] bool loads_by_default() const { return passed.value_or(precision == "fp32"); }
    [[nodiscard]] std::string label() const { return backend + " " + precision; }
    [[nodiscard]] std::string sha256() const;
};

struct Output {
    std::string name;
    int channels;
};

struct Manifest {
    int stride = 1;
    Grid grid;
    int tile = 0;               // the side that tiles keep to, where tiling changes the maps
    bool counts_peaks = false;  // or else it sums the density
    std::optional<PeakDecoder> decoder;  // where peaks are counted, those very peaks
    std::optional<NearPass> near_pass;
    std::optional<Boxes> boxes;  // they count as peaks do, and `decoder` has their threshold
    std::optional<BundleFile> bay_reader;
    std::vector<Output> outputs;  // those that the library reads
    std::vector<ObjectClass> classes;
    bool names_classes = false;  // or else there is the one class "object"
    double activations_per_pixel = 1;
    double scale = 1;  // as it was given at export, or else found there
    bool fixed_scale = false;
    bool finds_scale = false;  // export gave none, and the objects' sizes can show one
    double gsd = 0;            // the metres per pixel that it learnt, if that is known
    double usual_size = 32, least_size = 0;  // of an object, in the network's pixels
    std::string licence;
    std::vector<Variant> variants;
    std::vector<BundleFile> self_test;

    // An output's dimensions, for one tile.
    [[nodiscard]] std::vector<int64_t> shape_of(const Output& output, Size input) const;
    [[nodiscard]] bool has_output(const char* name) const {
        return std::any_of(outputs.begin(), outputs.end(),
                           [&](const Output& output) { return output.name == name; });
    }
};

struct Bundle {
    std::string folder, name;
    Manifest manifest;

    // The path of a file whose digest is right.
    [[nodiscard]] std::string checked_path(const BundleFile& file) const;
};

// `path` is for messages.
Manifest parse_manifest(const std::string& content, const std::string& path);
Bundle open_bundle(const std::string& folder);

}  // namespace edgecount
