// One counter's frames in turn: each is judged, counted, and passed through the analytics.
#pragma once

#include <optional>

#include "analytics/debouncer.hpp"
#include "analytics/flow.hpp"
#include "analytics/frame_clock.hpp"
#include "analytics/health.hpp"
#include "analytics/movement.hpp"
#include "counting/pass.hpp"
#include "edgecount.h"
#include "zones/reports.hpp"

namespace edgecount {

class Stream {
  public:
    // The model must outlive it, and find positions if there are lines.
    Stream(Model& model, Zones zones, const PassOptions& options);
    Stream(const Stream&) = delete;  // its parts point into each other
    Stream& operator=(const Stream&) = delete;
    ~Stream() = default;

    void set_options(const edgecount_stream_options& options);
    const edgecount_result& count(const edgecount_frame& given);
    const edgecount_result& finish();
    // Lets go of what frames of the last size needed, and returns the bytes that it still holds.
    size_t release();

  private:
    // All that is made once for frames of one format and size.
    struct Plan {
        Plan(Stream& stream, const Frame& first);

        Pass pass;
        ZoneReports reports;
        GreySampler sampler;
        CameraHealth health;
    };

    void judge(const Frame& frame, double time);
    void report_count(const Frame& frame, double time);
    void report_gap(Size frame, double time);
    void report_zones(const std::vector<edgecount_zone>& zones);

    Model& model_;
    Zones zones_;
    std::optional<Size> assumed_size_;  // the first frame's, for zones that state none
    PassOptions pass_options_;
    edgecount_stream_options options_{};
    bool running_ = false;
    FrameClock clock_;
    BayDebouncer bays_;
    std::optional<Flow> flow_;
    std::optional<MovementCheck> movement_;
    std::optional<Plan> plan_;
    edgecount_result result_{};
};

}  // namespace edgecount
