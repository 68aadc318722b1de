#include "analytics/speeds.hpp"

#include "system/median.hpp"

namespace edgecount {
namespace {

constexpr double kCut = 0.1;         // of a box's side; nearer to the picture's edge it may be cut
constexpr double kSideNoise = 0.08;  // of a box's side, and a pixel more: an edge's usual error
constexpr double kLeastNoise = 0.3;  // of that, however well the boxes agree
constexpr double kOutlier = 2.5;     // standard errors, at which an edge counts half
constexpr double kMostRate = 10;     // boxes a second; more of them repeat each other's errors
// Boxes count less the farther they are in time, and most so in a queue, where speeds change fast.
constexpr double kFocus = 0.4, kSteady = 5;  // seconds squared, and the m/s that add one more
constexpr double kHistory = 7.5;  // seconds; a crossing may settle a long step after its wait
constexpr int kRounds = 4;
constexpr size_t kFewestBoxes = 4, kMostEdges = 3000, kSightingsPerTrack = 16;
constexpr double kFarthestBox = 1;                     // seconds from the moment to the nearest
constexpr double kMostError = 0.03, kSlowError = 0.2;  // of a speed, or in metres a second
// The unknowns: place, velocity and acceleration east and north, then length, width and height.
constexpr Vector<9> kUsual{0, 0, 0, 0, 0, 0, 4.5, 1.9, 1.6};
constexpr Vector<9> kSpread{1e3, 1e3, 1e2, 1e2, 1, 1, 4, 0.3, 0.8};

}  // namespace

void Paths::allocate(size_t most_tracks) {
    sightings_.reserve(kSightingsPerTrack * most_tracks);
    edges_.reserve(kMostEdges);
    misses_.reserve(kMostEdges);
}

size_t Paths::memory() const {
    return sightings_.capacity() * sizeof(Sighting) +
           edges_.capacity() * (sizeof(Edge) + sizeof(double));
}

void Paths::add(const std::vector<Track>& tracks, double time, const Box& frame) {
    const auto is_needed = [&](const Sighting& each) { return each.time >= time - kHistory; };
    auto first = std::find_if(sightings_.begin(), sightings_.end(), is_needed);
    if (sightings_.size() + tracks.size() > sightings_.capacity()) {
        first = std::max(first, sightings_.begin() + static_cast<std::ptrdiff_t>(tracks.size()));
    }
    sightings_.erase(sightings_.begin(), first);
    for (const Track& track : tracks) {
        const Point low = track.found_at - track.found_size * 0.5;
        const Point high = track.found_at + track.found_size * 0.5;
        const Point margin = Point{1, 1} + track.found_size * kCut;
        if (track.matched && low.x > frame.left + margin.x && low.y > frame.top + margin.y &&
            high.x < frame.right - margin.x && high.y < frame.bottom - margin.y) {
            sightings_.push_back({track.id, time, {low.x, low.y, high.x, high.y}});
        }
    }
}

double Paths::speed(uint64_t track, double time, const Projection& camera) {
    const Point velocity = find_edges(track, time, camera);
    return std::isnan(velocity.x) ? NAN : fit(velocity);
}

Point Paths::find_edges(uint64_t track, double time, const Projection& camera) {
    Matrix<3> ground{};
    for (size_t row = 0; row < 3; ++row) {
        ground[row] = {camera[row][0], camera[row][1], camera[row][3]};
    }
    const Matrix<3> to_ground = inverse(ground);
    Matrix<2> normal{}, sums{};  // of a straight line through the feet, east and north
    double nearest = HUGE_VAL;
    edges_.clear();
    for (const auto& [id, when, box] : sightings_) {
        const double t = when - time;
        if (id != track || std::abs(t) > kReach || edges_.size() == kMostEdges) continue;
        const Vector<3> foot = times(to_ground, {(box[0] + box[2]) / 2, box[3], 1});
        if (!(foot[2] > 0)) return {NAN, NAN};  // it is above the horizon
        nearest = std::min(nearest, std::abs(t));
        add_equation(normal, {t, 1}, 1);
        for (size_t axis = 0; axis < 2; ++axis) add_to(sums[axis], {t, 1}, foot[axis] / foot[2]);
        for (size_t side = 0; side < 4; ++side) {
            Vector<4> plane = camera[side % 2];
            add_to(plane, camera[2], -box[side]);
            const double noise = 1 + kSideNoise * (box[side % 2 + 2] - box[side % 2]);
            edges_.push_back({t, times(plane, (side < 2 ? -1 : 1) * foot[2] / noise), 0, 0, {}});
        }
    }
    if (edges_.size() < 4 * kFewestBoxes || nearest > kFarthestBox) return {NAN, NAN};
    const double period = (edges_.back().time - edges_.front().time) / (normal[1][1] - 1);
    if (period == 0) return {NAN, NAN};
    const Vector<2> east = times(inverse(normal), sums[0]);
    const Vector<2> north = times(inverse(normal), sums[1]);
    const double focus = kFocus + std::hypot(east[0], north[0]) / kSteady;
    for (Edge& edge : edges_) {
        edge.plane[3] += edge.plane[0] * east[1] + edge.plane[1] * north[1];
        edge.weight = edge.share =
            std::min(kMostRate * period, 1.0) * std::exp(-edge.time * edge.time / focus);
    }
    return {east[0], north[0]};
}

double Paths::fit(Point velocity) {
    Vector<9> found{0, 0, velocity.x, velocity.y};
    Matrix<9> covariance{};
    for (int round = 0; round < kRounds; ++round) {
        Matrix<9> normal{};
        Vector<9> sums{};
        for (size_t at = 0; at < 9; ++at) {
            normal[at][at] = 1 / (kSpread[at] * kSpread[at]);
            sums[at] = kUsual[at] * normal[at][at];
        }
        for (Edge& edge : edges_) {
            const auto [east, north, up, offset] = edge.plane;
            const double t = edge.time, half = t * t / 2;
            const double angle = std::atan2(found[3] + t * found[5], found[2] + t * found[4]);
            const Point heading{std::cos(angle), std::sin(angle)};
            const double along = std::abs(dot(heading, {east, north})) / 2;
            const double across = std::abs(cross(heading, {east, north})) / 2;
            edge.row = {east,         north, east * t, north * t,        east * half,
                        north * half, along, across,   std::max(up, 0.0)};
            add_equation(normal, edge.row, edge.weight);
            add_to(sums, edge.row, -edge.weight * offset);
        }
        covariance = inverse(normal);
        found = times(covariance, sums);
        if (!std::isfinite(dot(found, found))) return NAN;
        const auto miss = [&](const Edge& edge) { return dot(found, edge.row) + edge.plane[3]; };
        misses_.clear();
        for (const Edge& edge : edges_) misses_.push_back(std::abs(miss(edge)));
        const double scale = std::max(1.5 * median(misses_), kLeastNoise);
        for (Edge& edge : edges_) {
            edge.weight = edge.share / (scale * scale + std::pow(miss(edge) / kOutlier, 2));
        }
    }
    const double speed = std::hypot(found[2], found[3]);
    const Vector<9> way = times(Vector<9>{0, 0, found[2], found[3]}, 1 / std::max(speed, 1e-9));
    const double error = std::sqrt(dot(way, times(covariance, way)));
    return error <= std::max(kMostError * speed, kSlowError) ? std::round(36 * speed) / 10 : NAN;
}

}  // namespace edgecount
