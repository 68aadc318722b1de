#include "counting/self_test.hpp"

#include <cmath>

#include "counting/pass.hpp"
#include "images/png.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

constexpr float kLoweredThreshold = 0.5F;  // in case rounding takes an object under the model's own
constexpr double kCellsAway = 0.5;
constexpr double kSizeRatio = 1.15;
// Where two cells or two classes nearly tie, rounding can decide for the other.
constexpr double kShareThatMayDiffer = 0.2;

bool is_same(const edgecount_object& found, const edgecount_object& wanted, int stride) {
    const auto alike = [](double a, double b) {
        return a <= kSizeRatio * b && b <= kSizeRatio * a;
    };
    const bool sized = wanted.width != 0 && wanted.height != 0;
    return std::hypot(found.x - wanted.x, found.y - wanted.y) <= kCellsAway * stride &&
           found.class_id == wanted.class_id &&
           (!sized || (alike(found.width, wanted.width) && alike(found.height, wanted.height)));
}

// How a scene's result differs from the one at export, or nothing.
std::string fault_of(const Manifest& manifest, const ZoneCounter& found,
                     const SceneResult& wanted) {
    // Wider for peaks, since one on the threshold comes or goes as a whole object.
    const double tolerance = manifest.counts_peaks ? std::max(0.02 * wanted.count, 1.0)
                                                   : std::max(0.01 * wanted.count, 0.1);
    const Sum& total = found.total();
    if (std::abs(total.count - wanted.count) > tolerance) {
        return text("it counted ", total.count, ", against ", wanted.count, " at export");
    }
    for (size_t id = 0; id < std::min(total.classes.size(), wanted.classes.size()); ++id) {
        if (std::abs(total.classes[id] - wanted.classes[id]) > tolerance) {
            return text("it counted ", total.classes[id], " of the class ",
                        manifest.classes[id].name, ", against ", wanted.classes[id], " at export");
        }
    }
    int lost = 0;
    for (const edgecount_object& object : wanted.objects) {
        const auto same = [&](const edgecount_object& each) {
            return is_same(each, object, manifest.stride);
        };
        if (std::none_of(found.all_objects().begin(), found.all_objects().end(), same)) ++lost;
    }
    if (lost <= std::max(kShareThatMayDiffer * static_cast<double>(wanted.objects.size()), 1.0))
        return "";
    return text(lost, " of ", wanted.objects.size(),
                " objects differ from export's in place, size or class");
}

}  // namespace

void run_self_test(Model& model, size_t held) {
    const Manifest& manifest = model.manifest();
    const std::vector<SceneResult>& expected = model.variant().self_test;
    if (manifest.self_test.empty() || manifest.self_test.size() != expected.size()) {
        fail(EDGECOUNT_SELF_TEST_FAILED, model.bundle().folder,
             " has no whole self-test; export it again");
    }
    for (size_t index = 0; index < expected.size(); ++index) {
        const std::string path = model.bundle().checked_path(manifest.self_test[index]);
        const Picture scene = read_png(path, 64 * kMiB, EDGECOUNT_BAD_BUNDLE);
        PassOptions options{1, 0, held + scene.rgb.size(), {}};
        if (manifest.decoder) options.scores.weak = kLoweredThreshold * manifest.decoder->threshold;
        const Frame frame = checked_frame(scene.frame());
        Pass pass(model, frame, {}, options);
        const std::string fault = fault_of(manifest, pass.count(frame), expected[index]);
        if (!fault.empty()) {
            fail(EDGECOUNT_SELF_TEST_FAILED, model.variant().label(),
                 " fails its self-test on this device (", fault,
                 "); choose another back end or precision");
        }
    }
}

}  // namespace edgecount
