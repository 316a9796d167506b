#include <fmt/core.h>

#include <chrono>
#include <ctime>

#include "viewer/app.hpp"
#include "viewer/modes.hpp"
#include "world/time.hpp"

namespace homing::viewer {
namespace {

constexpr Duration kFrameInterval = from_seconds(1.0 / 60);

/// With --duration nobody may be there to close the window, so a failure is shown only this long.
constexpr double kFailureShownSeconds = 3;

void poll_until(Client& client, Time deadline) {
  using std::chrono::microseconds;
  client.poll();
  for (Time now = Time::clock::now(); now < deadline; now = Time::clock::now()) {
    client.poll(std::chrono::ceil<microseconds>(deadline - now));
  }
}

/// When to stop, given when the previous frame meant to.
std::optional<double> stop_time(std::optional<double> planned, ClientState state, double now,
                                double duration) {
  if (state == ClientState::closed) {
    return std::min(planned.value_or(now + duration), now + kFailureShownSeconds);
  }
  return !planned && state == ClientState::playing ? now + duration : planned;
}

/// Counts from the end of the first frame of play, which builds the level and the shaders.
struct FrameCount {
  Time start = Time::clock::now();
  std::clock_t processor_start = std::clock();
  int frames = 0;

  void print() const {
    const double processor_ms =
        1000.0 * static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC;
    fmt::print(stderr,
               "homing-client: drew {} frames in {:.1f} s, with {:.1f} ms of CPU for each\n",
               frames, to_seconds(Time::clock::now() - start), processor_ms / std::max(frames, 1));
  }
};

}  // namespace

void play_in_window(Client& client, const ViewerOptions& options) {
  Window window(/*may_be_unseen=*/!options.screenshot.empty());
  App app(client, window, options.client.server);

  const Time start = Time::clock::now();
  std::optional<FrameCount> count;
  std::optional<double> stop_at;
  double seconds = 0;
  for (Time due = start; app.play_frame(seconds);) {
    if (count) {
      ++count->frames;
    }
    if (options.duration_seconds) {
      stop_at = stop_time(stop_at, client.status().state, seconds, *options.duration_seconds);
    }
    if (stop_at && seconds >= *stop_at) {
      break;
    }
    window.show();
    if (!count && client.status().state == ClientState::playing) {
      count = FrameCount{};
    }
    due = std::max(due + kFrameInterval, Time::clock::now());
    poll_until(client, due);
    seconds = to_seconds(Time::clock::now() - start);
  }

  if (count) {
    count->print();
  }
  if (!options.screenshot.empty()) {
    window.save_png(options.screenshot);
  }
}

}  // namespace homing::viewer
