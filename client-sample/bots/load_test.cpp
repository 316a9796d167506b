#include "bots/load_test.hpp"

#include <cmath>

#include "bots/crowd.hpp"
#include "bots/progress.hpp"

namespace homing::bots {
namespace {

class LoadTest {
 public:
  LoadTest(const Plan& plan, Interpreter& interpreter, const std::atomic<int>& interrupts,
           Results& results)
      : plan_(plan),
        interrupts_(interrupts),
        results_(results),
        meter_(results, now_),
        crowd_(plan, interpreter, meter_) {}

  void run() {
    for (const Stage& stage : plan_.stages) {
      const bool is_first_joining = &stage == plan_.stages.data() && stage.seconds == 0;
      if (!play(stage)) {
        break;
      }
      if (is_first_joining) {
        meter_.start_play(now_);
      }
    }
    meter_.end_play(now_);

    wind_down();
    results_.interrupted = interrupts_ > 0;
    meter_.end_moment(now_);
    crowd_.finish(now_);
  }

 private:
  static constexpr Duration kMoment = std::chrono::seconds(1);
  static constexpr Duration kLongestStep = std::chrono::milliseconds(20);
  static constexpr Duration kStepWhileJoining = std::chrono::milliseconds(1);
  static constexpr Duration kPatienceAfterInterrupt = std::chrono::seconds(2);

  /// A stage lasts until its time is up and its bots have joined. False if the run must end.
  bool play(const Stage& stage) {
    const Time start = now_;
    const int from = crowd_.size();
    const char* activity = stage.target > from ? "joining" : "playing";
    while (interrupts_ == 0 && !crowd_.is_gone()) {
      const double elapsed = to_seconds(now_ - start);
      const double share = elapsed < stage.seconds ? elapsed / stage.seconds : 1;
      const auto target = static_cast<int>(std::lround(std::lerp(from, stage.target, share)));
      crowd_.resize(target, now_);
      if (share == 1 && crowd_.size() == target && (target <= from || meter_.joining() == 0)) {
        return true;
      }
      step(crowd_.size() < target ? kStepWhileJoining : kLongestStep, activity);
    }
    return false;
  }

  void wind_down() {
    crowd_.stop_scripts();
    while (interrupts_ == 0 && !crowd_.is_settled(now_)) {
      step(kLongestStep, "ending");
    }

    const Time give_up = now_ + kPatienceAfterInterrupt;
    const ShotCounts& shots = results_.shots;
    while (interrupts_ == 1 && now_ < give_up && shots.sent > shots.accepted + shots.refused) {
      step(kLongestStep, "ending");
    }
  }

  void step(Duration wait, const char* activity) {
    crowd_.run(wait);
    now_ = Time::clock::now();
    if (now_ >= moment_end_) {
      moment_end_ += kMoment;
      moment_end_ = moment_end_ > now_ + kMoment / 2 ? moment_end_ : now_ + kMoment;
      progress_.show(activity, meter_.end_moment(now_), results_);
    }
  }

  const Plan& plan_;
  const std::atomic<int>& interrupts_;
  Results& results_;
  Time now_ = Time::clock::now();
  Time moment_end_ = now_ + kMoment;
  Meter meter_;
  Crowd crowd_;
  Progress progress_;
};

}  // namespace

Results run_load_test(const Plan& plan, Interpreter& interpreter,
                      const std::atomic<int>& interrupts) {
  Results results{.scenario = plan.name,
                  .server = plan.seats.front().options.server,
                  .seed = plan.seed,
                  .bots = {.requested = bots_requested(plan)}};
  LoadTest(plan, interpreter, interrupts, results).run();
  return results;
}

}  // namespace homing::bots
