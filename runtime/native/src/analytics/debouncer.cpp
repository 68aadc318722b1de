#include "analytics/debouncer.hpp"

#include <algorithm>
#include <utility>

namespace edgecount {

// Only the time between two frames that agree speaks for a change.
void BayDebouncer::State::weigh(int shown, double time, double step, double hold) {
    const int shown_way = std::clamp(shown - taken, -1, 1);
    if (shown_way == way) {
        if (showing) lead += step;
    } else if (way != 0 && lead > step) {
        lead -= step;
    } else {
        way = shown_way;
        lead = 0;
        began = time;
    }
    showing = shown_way != 0 && shown_way == way;
    if (showing && lead >= hold) *this = {shown, began};
}

void BayDebouncer::update(std::vector<edgecount_zone>& zones, double time, double hold) {
    double step = time - std::exchange(time_, time);
    const bool advances = step > 0;  // or else no change could ever last
    // During a long gap a car may have left, and another have come.
    if (!(step >= 0) || (after_gap_ && step > hold)) forget();
    if (std::exchange(after_gap_, false)) step = 0;
    for (size_t index = 0; index < zones.size(); ++index) {
        edgecount_zone& zone = zones[index];
        std::optional<State>& state = states_[index];
        since_[index] = NAN;
        if (zone.capacity == 0) continue;
        if (std::isnan(zone.count)) {
            // A bay keeps its state behind a passing bus, since no change could have lasted yet.
            if (!state || zone.capacity > 1 || !advances || state->hidden_for + step >= hold) {
                state.reset();
                continue;
            }
            state->hidden_for += step;
            state->showing = false;
            zone.unknown = 0;
        } else {
            if (!state || (!advances && state->taken != zone.taken))
                state = State{zone.taken, time};
            state->weigh(zone.taken, time, step, hold);
            state->hidden_for = 0;
        }
        zone.taken = std::min(state->taken, zone.capacity - zone.unknown);
        if (zone.capacity == 1) since_[index] = state->since;
    }
}

bool BayDebouncer::is_in_doubt() const {
    return std::any_of(states_.begin(), states_.end(), [](const std::optional<State>& state) {
        return state && (state->way != 0 || state->hidden_for > 0);
    });
}

void BayDebouncer::add_gap() {
    after_gap_ = true;
    since_.assign(since_.size(), NAN);
}

}  // namespace edgecount
