#include "analytics/frame_rate.hpp"

#include <algorithm>

namespace edgecount {
namespace {

constexpr double kSlowStep = 0.3;      // seconds; fast traffic is then never followed or measured
constexpr double kFarthestMove = 1.3;  // sizes in one step; beyond that, a neighbour may be nearer
constexpr double kFollowed = 0.25;     // off the evidence, where a lost vehicle adds 1 or more
constexpr double kEnoughEvidence = 3.0;
constexpr double kMostEvidence = 5.0;

}  // namespace

void FrameRateCheck::update(const std::vector<Track>& tracks, const LineCounter& lines, double time,
                            double step) {
    const bool slow = step > kSlowStep;
    int lost = 0;
    int followed = slow ? 0 : 1;
    for (const Track& track : tracks) {
        if (track.seen != time || !lines.is_near(track, kNearALine)) continue;
        if (track.confirmed() ? track.speed() * step > kFarthestMove : slow && track.hits == 1) {
            ++lost;
        } else if (track.confirmed() && track.speed() > kMoving) {
            ++followed;
        }
    }
    const double change = lost * std::max(2 * step, 1.0) - kFollowed * followed;
    evidence_ = std::clamp(evidence_ + change, 0.0, kMostEvidence);
    too_low_ = evidence_ >= kEnoughEvidence || (too_low_ && evidence_ > 0);
}

}  // namespace edgecount
