// One counter's frames in turn: each is judged, counted, and passed through the analytics.
#pragma once

#include <optional>

#include "analytics/debouncer.hpp"
#include "analytics/flow.hpp"
#include "analytics/frame_clock.hpp"
#include "analytics/health.hpp"
#include "analytics/movement.hpp"
#include "counting/pass.hpp"
#include "detection/stillness.hpp"
#include "edgecount.h"
#include "zones/reports.hpp"

namespace edgecount {

class Stream {
  public:
    // The model must outlive it, and find positions if there are lines. The options' scale is the
    // caller's own, or 0.
    Stream(Model& model, Zones zones, const PassOptions& options);
    Stream(const Stream&) = delete;  // its parts point into each other
    Stream& operator=(const Stream&) = delete;
    ~Stream() = default;

    void set_options(const edgecount_stream_options& options);
    const edgecount_result& count(const edgecount_frame& given) { return take(given, false); }
    const edgecount_result& watch(const edgecount_frame& given);
    const edgecount_result& finish();
    // Lets go of what frames of the last size needed, and returns the bytes that it still holds.
    size_t release();

  private:
    // All that is made once for frames of one format and size, at one scale.
    struct Plan {
        Plan(Stream& stream, const Frame& first, const PassOptions& pass_options);

        PassOptions options;
        Pass pass;
        ZoneReports reports;
        GreySampler sampler;
        CameraHealth health;
        Stillness of_lines, of_zones;
    };

    [[nodiscard]] size_t held() const {
        return pass_options_.held + (flow_ ? flow_->memory() : 0) + (gpu_ ? gpu_->memory() : 0);
    }
    [[nodiscard]] double usual_scale(Size frame) const;
    [[nodiscard]] bool finds_scale() const;
    Frame through_gpu(const Frame& frame);
    void plan_for(const Frame& frame);
    const edgecount_result& take(const edgecount_frame& given, bool sparing);
    const edgecount_result& skip();
    void judge(const Frame& frame, double time);
    bool count_if_changed(const Frame& frame, double time, const Box& area, bool sparing);
    bool finds_other_scale(const Frame& frame, const Box& area);
    [[nodiscard]] Sizes sizes_in(const ZoneCounter& counts, const Box& area, Sizes sizes) const;
    Sizes look(const Frame& frame, double factor);
    void report_count(const Frame& frame, double time, bool sparing);
    void report_gap(Size frame, double time);
    void report_unknown_count();
    void report_zones(const std::vector<edgecount_zone>& zones);

    Model& model_;
    Zones zones_;
    std::optional<Size> assumed_size_;  // the first frame's, for zones that state none
    PassOptions pass_options_;
    edgecount_stream_options options_{};
    bool running_ = false;
    bool watching_ = false;  // from the first call of `watch`
    bool counted_ = false;   // the plan's counts are those of the last frame that was taken
    Size first_size_, size_;
    double needed_ = HUGE_VAL;  // frames a second
    double given_at_ = 0, taken_at_ = 0;
    std::optional<ScaleFinder> finder_;
    std::optional<BayReader> reader_;
    FrameClock clock_;
    BayDebouncer bays_;
    std::optional<Flow> flow_;
    std::optional<MovementCheck> movement_;
    std::unique_ptr<GpuFrames> gpu_;
    std::optional<Point> shift_;  // of the view, unless it is lost
    bool roving_ = false;
    std::optional<Plan> plan_;
    edgecount_result result_{};
};

}  // namespace edgecount
