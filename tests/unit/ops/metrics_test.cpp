#include "ops/metrics.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>

#include "unit/ops/staged_monitor.hpp"

namespace homing {
namespace {

std::map<std::string, double> series_of(const Monitor& monitor) {
  std::map<std::string, double> series;
  std::istringstream lines(metrics_text(monitor));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) {
      series[line.substr(0, line.rfind(' '))] = std::stod(line.substr(line.rfind(' ')));
    }
  }
  return series;
}

void stage_a_busy_server(StagedMonitor& monitor) {
  HostStats stats{.ticks = 100, .overruns = 1, .sent_bytes = {.udp = 5000000000, .tcp = 7}};
  stats.shots[static_cast<std::size_t>(Refusal::none)] = 9;
  stats.shots[static_cast<std::size_t>(Refusal::cooldown)] = 2;
  stats.disconnects[static_cast<std::size_t>(CloseReason::too_slow)] = 3;
  stats.dropped.cut_off = 4;

  for (const int worker : {0, 1}) {
    monitor.report(worker, stats, {{.name = "a\"}\n", .clients = {.udp = 6}, .missiles = 50}});
    monitor.worker(worker).tick_durations.observe(std::chrono::milliseconds(worker * 1999 + 1));
  }
  ++monitor.counters.cut_off_datagrams;
  ++monitor.counters.refusals[static_cast<std::size_t>(CloseReason::bad_token)];
}

TEST(Metrics, AreSummedOverWorkersAndRooms) {
  StagedMonitor monitor;
  stage_a_busy_server(monitor);
  const std::map<std::string, double> series = series_of(monitor);

  for (const auto& [name, value] :
       std::map<std::string, double>{{"homing_ticks_total", 200},
                                     {"homing_tick_overruns_total", 2},
                                     {"homing_rooms", 2},
                                     {"homing_missiles", 100},
                                     {R"(homing_clients{transport="udp"})", 12},
                                     {R"(homing_clients{transport="tcp"})", 0},
                                     {R"(homing_sent_bytes_total{transport="udp"})", 1e10},
                                     {R"(homing_shots_total{outcome="accepted"})", 18},
                                     {R"(homing_shots_total{outcome="cooldown"})", 4},
                                     {R"(homing_disconnects_total{reason="too_slow"})", 6},
                                     {R"(homing_refusals_total{reason="bad_token"})", 1},
                                     {R"(homing_discarded_messages_total{reason="cut_off"})", 9},
                                     {R"(homing_tick_duration_seconds_bucket{le="0.001"})", 1},
                                     {R"(homing_tick_duration_seconds_bucket{le="1"})", 1},
                                     {R"(homing_tick_duration_seconds_bucket{le="+Inf"})", 2},
                                     {"homing_tick_duration_seconds_sum", 2.001}}) {
    ASSERT_TRUE(series.contains(name)) << name;
    EXPECT_DOUBLE_EQ(series.at(name), value) << name;
  }
  EXPECT_GT(series.at("process_resident_memory_bytes"), 1e6);
  EXPECT_GE(series.at("process_open_fds"), 3);
}

TEST(Metrics, SeriesDoNotDependOnWhatClientsDo) {
  StagedMonitor monitor;
  const std::map<std::string, double> idle = series_of(monitor);
  stage_a_busy_server(monitor);

  EXPECT_TRUE(std::ranges::equal(idle, series_of(monitor),
                                 [](const auto& a, const auto& b) { return a.first == b.first; }));
}

TEST(Metrics, AreAllInTheManual) {
  const std::string page =
      (std::ostringstream() << std::ifstream(HOMING_TESTS_DIR "/../docs/operating.md").rdbuf())
          .str();

  std::istringstream words(metrics_text(StagedMonitor()));
  for (std::string word; words >> word;) {
    if (word == "TYPE" && words >> word) {
      EXPECT_NE(page.find("`" + word), std::string::npos) << word;
    }
  }
}

TEST(Metrics, PassPromtool) {
#ifdef HOMING_PROMTOOL
  StagedMonitor monitor;
  stage_a_busy_server(monitor);

  // NOLINTNEXTLINE(bugprone-command-processor)
  FILE* promtool = popen("'" HOMING_PROMTOOL "' check metrics", "w");
  ASSERT_NE(promtool, nullptr);
  std::fputs(metrics_text(monitor).c_str(), promtool);
  EXPECT_EQ(pclose(promtool), 0);
#else
  GTEST_SKIP() << "promtool is missing. Run: scripts/install-packages test";
#endif
}

}  // namespace
}  // namespace homing
