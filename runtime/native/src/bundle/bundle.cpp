#include "bundle/bundle.hpp"

#include <cmath>
#include <cstdlib>
#include <set>

#include "system/error.hpp"
#include "system/files.hpp"
#include "system/json.hpp"

namespace edgecount {
namespace {

constexpr int kFormatVersion = 3;
// Far beyond any real network, and small enough that no arithmetic on them overflows.
constexpr int kMostPixels = 16384;
constexpr int kMostRadius = 64;
constexpr double kMostSpacing = 64;
constexpr int kMostChannels = 4096;
// An inexact network's tile holds a 1080p frame, if its activations then leave room in any budget.
constexpr double kLargestFixedTile = 2048;
constexpr double kFixedTileValues = 24.0 * kMiB;

int whole(const Json& value, const char* name, int least, int most) {
    if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
        throw Fault(text(name, " is not a whole number from ", least, " to ", most));
    }
    return value.get<int>();
}

double positive(const Json& value, const char* name) {
    if (!value.is_number() || value.get<double>() <= 0 || value.get<double>() > 1e6) {
        throw Fault(text(name, " is not a number above zero"));
    }
    return value.get<double>();
}

Json::array_t list(const Json& object, const char* key) {
    return object.value(key, Json::array_t());
}

BundleFile file_of(const std::string& name, const Json& digest) {
    // Never outside the folder.
    if (name.empty() || name[0] == '.' ||
        name.find_first_of(std::string("/\\\0", 3)) != std::string::npos) {
        throw Fault(text("'", name, "' is not a plain file name"));
    }
    return {name, digest.get<std::string>()};
}

PeakDecoder decoder_of(const Json& json, int least_radius) {
    const double threshold = std::clamp(json.value("threshold", 0.0), -1e30, 1e30);
    const Json given = json.value("spacing", Json());
    const double spacing = given.is_null() ? 0 : positive(given, "spacing");
    if (spacing > kMostSpacing) throw Fault(text("spacing is over ", kMostSpacing));
    return {static_cast<float>(threshold),
            whole(json.value("radius", Json(least_radius)), "radius", least_radius, kMostRadius),
            static_cast<float>(spacing)};
}

Boxes boxes_of(const Json& json, const Grid& grid) {
    const auto share = [&](const char* name, double usual) {
        const double value = json.value(name, usual);
        if (value < 0 || value > 1) throw Fault(text(name, " is not from 0 to 1"));
        return value;
    };
    const auto side = [&](const char* name) {
        const int least = std::max({32, 4 * grid.halo, grid.smallest_tile()});
        return whole(json.at(name), name, least, kMostPixels);
    };
    return {{side("width"), side("height")},
            static_cast<size_t>(whole(json.at("candidates"), "candidates", 1, 1 << 22)),
            static_cast<float>(share("threshold", 0.25)),
            share("iou", 0.45),
            share("same_class_iou", 0.45),
            static_cast<uint8_t>(whole(json.value("padding", Json(114)), "padding", 0, 255)),
            json.value("centred", true),
            whole(json.value("shrinks_up_to", Json(0)), "shrinks_up_to", 0, INT32_MAX)};
}

SceneResult scene_of(const Json& json) {
    SceneResult scene{json.at("count").get<double>(), {}, {}};
    for (const Json& count : list(json, "classes")) scene.classes.push_back(count.get<double>());
    for (const Json& row : list(json, "objects")) {
        const auto at = [&](size_t index) { return row.at(index).get<double>(); };
        const int class_id = whole(row.at(4), "a class id", 0, kMostChannels);
        scene.objects.push_back({at(0), at(1), at(2), at(3), at(5), class_id});
    }
    return scene;
}

Variant variant_of(const Json& json, const Json::array_t& scenes) {
    Variant variant;
    variant.backend = json.at("backend").get<std::string>();
    variant.precision = json.at("precision").get<std::string>();
    for (const auto& [name, digest] : json.at("files").get_ref<const Json::object_t&>()) {
        variant.files.push_back(file_of(name, digest));
    }
    if (variant.files.empty()) throw Fault(text(variant.label(), " has no files"));
    variant.executed = json.value("measured", "executed") == "executed";
    if (const Json passed = json.value("passed", Json()); !passed.is_null()) {
        variant.passed = passed.get<bool>();
    }
    // Its own results, so that the drift which the gate accepted is not held against it again.
    for (const Json& result : list(json, "self_test_results")) {
        variant.self_test.push_back(scene_of(result));
    }
    if (!variant.self_test.empty()) return variant;
    for (const Json& count : list(json, "self_test_counts")) {
        variant.self_test.push_back({count.get<double>(), {}, {}});
    }
    if (!variant.self_test.empty()) return variant;
    for (const Json& scene : scenes) variant.self_test.push_back(scene_of(scene));
    return variant;
}

std::vector<Output> outputs_of(const Json& json, const Manifest& manifest) {
    Json declared = json.value("outputs", Json());
    if (declared.empty()) {  // format 1
        declared["density"] = 1;
        if (manifest.counts_peaks) declared["score"] = 1;
    }
    const int classes = static_cast<int>(manifest.classes.size());
    std::vector<Output> outputs;
    const auto take = [&](const char* name, int channels, bool needed) {
        if (!declared.contains(name)) {
            if (needed) throw Fault(text("it declares no output '", name, "'"));
        } else if (whole(declared[name], name, 1, kMostChannels) != channels) {
            throw Fault(text("'", name, "' does not have ", channels, " channels"));
        } else {
            outputs.push_back({name, channels});
        }
    };
    if (manifest.boxes) {
        take("boxes", declared.value("boxes", Json()) == 5 ? 5 : 4, true);  // the fifth is an angle
        take("scores", classes, true);
        return outputs;
    }
    take("density", 1, true);
    take("score", 1, manifest.decoder.has_value());
    take("offset", 2, false);
    take("log_size", 2, false);
    take("class_logits", classes, classes > 1);
    return outputs;
}

std::vector<ObjectClass> classes_of(const Json::array_t& rows, int version) {
    if (rows.size() > kMostChannels) throw Fault("it has too many classes");
    std::vector<std::string> names;
    std::vector<ObjectClass> table;
    for (const Json& row : rows) {
        names.push_back(checked_name(version < 3 ? row : row.at("name")));
        if (version < 3) continue;
        table.push_back({names.back(), row.value("long", false), row.value("parks", true)});
    }
    if (std::set<std::string>(names.begin(), names.end()).size() < names.size()) {
        throw Fault("two classes have one name");
    }
    return version < 3 ? migrated_classes(names) : table;
}

int tile_of(const Json& json, const Manifest& manifest) {
    const Grid& grid = manifest.grid;
    if (json.at("exact").get<bool>()) return 0;
    if (const Json tile = json.value("tile", Json()); !tile.is_null()) {
        return whole(tile, "tile", grid.smallest_tile(), 4 * kMostPixels);
    }
    const double side =
        std::min(std::sqrt(kFixedTileValues / manifest.activations_per_pixel), kLargestFixedTile);
    return std::max(static_cast<int>(side) / grid.alignment * grid.alignment, grid.smallest_tile());
}

void read_scale(const Json& json, Manifest& manifest) {
    manifest.scale = positive(json.value("scale", Json(1)), "scale");
    manifest.fixed_scale = json.value("fixed_scale", false);
    const bool open = manifest.scale == 1 && !manifest.fixed_scale;
    if (const Json found = json.value("found_scale", Json()); open && !found.is_null()) {
        manifest.scale = positive(found, "found_scale");
    }
    if (const Json gsd = json.value("gsd", Json()); !gsd.is_null()) {
        manifest.gsd = positive(gsd, "gsd");
    }
    if (const Json sizes = json.value("object_size", Json()); !sizes.is_null()) {
        manifest.least_size = sizes.at(0);
        manifest.usual_size = positive(sizes.at(1), "object_size");
        manifest.finds_scale = open && manifest.decoder && manifest.has_output("log_size");
    }
}

std::optional<NearPass> near_pass_of(const Json& json, const Manifest& manifest) {
    if (json.is_null()) return std::nullopt;
    if (!manifest.counts_peaks || !manifest.has_output("log_size")) {
        throw Fault("a near pass needs the peaks read-out and sizes");
    }
    const auto threshold = json.at("threshold").get<double>();
    if (threshold < 0 || threshold > 1) throw Fault("the near pass's threshold is not from 0 to 1");
    return NearPass{static_cast<float>(threshold), positive(json.at("least_size"), "least_size")};
}

Manifest manifest_of(const Json& json, int version) {
    Manifest manifest;
    manifest.stride = whole(json.at("stride"), "stride", 1, kMostPixels);
    manifest.grid = {whole(json.at("alignment"), "alignment", 1, kMostPixels),
                     whole(json.at("halo"), "halo", 0, kMostPixels)};
    if (manifest.grid.alignment % manifest.stride != 0 ||
        manifest.grid.halo % manifest.grid.alignment != 0) {
        throw Fault("stride, alignment and halo disagree");
    }
    const Json& kind = json.at("readout").at("kind");
    manifest.counts_peaks = kind != "sum";
    if (kind == "boxes") {
        manifest.boxes = boxes_of(json["readout"], manifest.grid);
        manifest.decoder = {manifest.boxes->threshold, 0};
    } else if (manifest.counts_peaks) {
        manifest.decoder = decoder_of(json["readout"], 0);
    } else if (const Json locator = json.value("locator", Json()); !locator.is_null()) {
        manifest.decoder = decoder_of(locator, 1);
    }
    manifest.classes = classes_of(list(json, "classes"), version);
    manifest.names_classes = !manifest.classes.empty();
    if (!manifest.names_classes) manifest.classes.push_back({"object"});
    manifest.outputs = outputs_of(json, manifest);
    if (manifest.decoder && manifest.decoder->spacing > 0 &&
        !(manifest.has_output("offset") && manifest.has_output("log_size"))) {
        throw Fault("a spacing needs the outputs 'offset' and 'log_size'");
    }
    manifest.near_pass = near_pass_of(json.value("near_pass", Json()), manifest);
    manifest.activations_per_pixel =
        positive(json.at("activations_per_pixel"), "activations_per_pixel");
    read_scale(json, manifest);
    manifest.tile = tile_of(json, manifest);
    const Json reader = json.value("bay_reader", Json::object());
    for (const auto& [name, digest] : reader.get_ref<const Json::object_t&>()) {
        manifest.bay_reader = file_of(name, digest);
    }
    manifest.licence = json.value("licence", "unspecified");
    const Json::array_t scenes = list(json, "self_test");
    for (const Json& scene : scenes) {
        manifest.self_test.push_back(
            file_of(scene.at("file").get<std::string>(), scene.at("sha256")));
    }
    for (const Json& variant : list(json, "variants")) {
        Variant& added = manifest.variants.emplace_back(variant_of(variant, scenes));
        if (version >= 3 || !manifest.counts_peaks) continue;
        for (SceneResult& scene : added.self_test) scene.classes.clear();  // they were shares
    }
    return manifest;
}

std::string name_of(const std::string& folder) {
    const std::unique_ptr<char, void (*)(void*)> real(realpath(folder.c_str(), nullptr), std::free);
    const std::string path = real ? real.get() : folder;
    return path.substr(path.rfind('/') + 1);
}

}  // namespace

std::string Variant::sha256() const {
    std::string digests;
    for (const BundleFile& file : files) digests += file.sha256;
    return files.size() == 1 ? digests : edgecount::sha256(digests);
}

std::vector<int64_t> Manifest::shape_of(const Output& output, Size input) const {
    if (boxes) return {1, output.channels, static_cast<int64_t>(boxes->candidates)};
    return {1, output.channels, input.height / stride, input.width / stride};
}

std::string Bundle::checked_path(const BundleFile& file) const {
    std::string path = folder + "/" + file.name;
    const std::optional<std::string> digest = sha256_of_file(path);
    if (!digest) fail(EDGECOUNT_BAD_BUNDLE, path, " is missing; copy the whole bundle again");
    if (*digest != file.sha256) {
        fail(EDGECOUNT_BAD_BUNDLE, path,
             " is damaged (its SHA-256 differs); copy the bundle again");
    }
    return path;
}

Manifest parse_manifest(const std::string& content, const std::string& path) {
    try {
        const Json json = parse_json(content);
        const int version = whole(json.at("format_version"), "format_version", 1, INT32_MAX);
        if (version > kFormatVersion) {
            fail(EDGECOUNT_BAD_BUNDLE, path, " has format ", version,
                 ", and this library reads up to ", kFormatVersion, "; upgrade edgecount");
        }
        const auto kind = json.at("readout").at("kind").get<std::string>();
        if (kind != "sum" && kind != "peaks" && kind != "boxes") {
            fail(EDGECOUNT_BAD_BUNDLE, path, " has an unknown read-out '", kind,
                 "'; upgrade edgecount");
        }
        return manifest_of(json, version);
    } catch (const Json::exception& error) {
        fail(EDGECOUNT_BAD_BUNDLE, path, " is damaged (", reason(error),
             "); copy the bundle again");
    } catch (const Fault& fault) {
        fail(EDGECOUNT_BAD_BUNDLE, path, " is damaged (", fault.what(), "); copy the bundle again");
    }
}

Bundle open_bundle(const std::string& folder) {
    const std::string path = folder + "/manifest.json";
    const std::optional<std::string> content = read_file(path, 4 * kMiB);
    if (!content) {
        fail(EDGECOUNT_BAD_BUNDLE, folder,
             " is not a bundle (no readable manifest.json); give a folder that export wrote");
    }
    return {folder, name_of(folder), parse_manifest(*content, path)};
}

}  // namespace edgecount
