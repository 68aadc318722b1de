// Spaces over time: one is taken or freed only when the change has lasted.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "edgecount.h"

namespace edgecount {

class BayDebouncer {
  public:
    explicit BayDebouncer(size_t zones) : states_(zones), since_(zones, NAN) {}

    // Holds each zone's `taken`. Frames that show a change must outweigh those that do not by
    // `hold` seconds.
    void update(std::vector<edgecount_zone>& zones, double time, double hold);
    void add_gap();
    void forget() { states_.assign(states_.size(), std::nullopt); }

    // Whether some change is building up, or some bay is hidden.
    [[nodiscard]] bool is_in_doubt() const;
    // For each zone that is a bay in view, when it came to be as it is.
    [[nodiscard]] const double* since() const { return since_.data(); }

  private:
    struct State {
        int taken;
        double since;
        int way = 0;      // of the change that is building up: +1 for more taken, -1 for fewer
        double lead = 0;  // seconds of frames that showed it, less those of frames that did not
        double began = 0;
        bool showing = false;   // whether the last frame showed it
        double hidden_for = 0;  // seconds since it was last in sight

        void weigh(int shown, double time, double step, double hold);
    };

    std::vector<std::optional<State>> states_;
    std::vector<double> since_;
    double time_ = 0;
    bool after_gap_ = false;
};

}  // namespace edgecount
