// Which bays are occupied: each vehicle takes the bay that it stands most centrally in.
//
// From an oblique camera a vehicle rises above its bay, so it is placed by its footprint. But bays
// may also be drawn around the vehicles, and then its centre is right. Each frame is read in both
// ways, and the one that puts its vehicles nearer to the middles of the bays is kept.
//
// A bay that no vehicle takes is free, unless one stands before it and would hide a vehicle in it.
// Where the bundle has a bay reader, that has a say in all but the plain cases.
#pragma once

#include <array>
#include <vector>

#include "geometry/grid.hpp"
#include "geometry/point.hpp"
#include "zones/bay_reader.hpp"
#include "zones/zones.hpp"

namespace edgecount {

enum class BayState { kNoBay, kFree, kTaken, kHidden };

// The zones of capacity 1 that are a single polygon, in pixels of the image as the network sees it.
class Bays {
  public:
    // Of the model's threshold: the score from which a faint peak may take a bay.
    static constexpr float kFaintScore = 0.5F;

    Bays() = default;
    // `reader` may be null, and must outlive it.
    Bays(const std::vector<Zone>& zones, Size image, BayReader* reader);

    // For each bay, where the centre of a vehicle that takes it can lie.
    [[nodiscard]] const std::vector<Box>& reaches() const { return reaches_; }
    // Likewise, of one that takes or hides it.
    [[nodiscard]] const std::vector<Box>& surroundings() const { return surroundings_; }
    // The bytes that so many pairs of a vehicle and a bay take, and making room for them.
    [[nodiscard]] size_t memory(size_t claims) const {
        return claims * (sizeof(Claim) + 1) + patches_.capacity() * sizeof(patches_[0]);
    }
    void allocate(size_t claims);

    void start();
    // `size` is that of the vehicle's box, or NaN. A faint one is under the model's threshold.
    // `parks` says whether its class usually does.
    void add_vehicle(Point centre, Point size, bool faint, size_t class_id, bool parks);
    void add_pixels(const Tile& tile, const Plane& rgb);
    // A faint vehicle takes a bay only if the bay's own count bears it out.
    void set_count(size_t zone, double count) { counts_[zone] = count; }
    void assign();
    [[nodiscard]] BayState state(size_t zone) const { return states_[zone]; }

  private:
    static constexpr size_t kMostSides = 8;

    struct Bay {
        size_t zone;
        Point centre;
        double top, height;
        Bounds middle, reach, around;
        std::array<Point, kMostSides> sides;  // each gives 0 at the centre, and 1 on that side
        double highest_cover;  // the greatest rise of this frame's vehicles that cover its middle
        double area;           // of its box
        ClassFilter classes;
    };
    struct Claim {
        std::array<double, 2> distances;  // by each reading; infinite if it is out of reach
        size_t zone, vehicle;
        bool faint;
        double rise;  // how far the vehicle's box reaches above the bay's, in heights of the bay
        bool plain;   // the vehicle is so surely in the bay that the reader is not asked
    };

    static Bay measure(size_t zone, const Ring& corners);
    static double distance(const Bay& bay, Point place, double most);
    double assign_by(size_t reading);
    void read(const Bay& bay, const Patch& patch, double usual_rise);

    std::vector<Bay> bays_;
    BayReader* reader_ = nullptr;
    std::vector<std::optional<Patch>> patches_;  // for each bay, with a reader
    std::vector<bool> plain_;                    // for each zone that is taken
    std::vector<Box> reaches_, surroundings_;
    std::vector<Claim> claims_;
    std::vector<bool> parked_;  // for each vehicle that has a claim
    std::vector<double> counts_;
    std::vector<double> rises_;  // of the vehicles that have taken a bay
    std::vector<BayState> states_;
};

}  // namespace edgecount
