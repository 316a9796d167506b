#include "ops/log.hpp"

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

namespace homing {
namespace {

template <typename Write>
std::string logged_by(const LogSettings& settings, const Write& write) {
  testing::internal::CaptureStderr();
  {
    const LogWriter writer(settings);
    write();
  }
  return testing::internal::GetCapturedStderr();
}

TEST(Log, TextLineHasTimeLevelAndAUsersTextOnOneLine) {
  const std::string line = logged_by({.level = LogLevel::warning}, [] {
    spdlog::info("left out");
    spdlog::warn("{} joined", quote_for_log("a\nb\x1b[2J"));
  });

  EXPECT_EQ(line.substr(sizeof "2000-01-01T00:00:00.000"), " warning \"a\\x0ab\\x1b[2J\" joined\n");
}

TEST(Log, JsonLineParsesWhateverTheMessageHolds) {
  const std::string line =
      logged_by({.format = LogFormat::json}, [] { spdlog::error("{}", "\"}\n名\xFF"); });
  const auto entry = nlohmann::json::parse(line);

  EXPECT_EQ(line.find('\n'), line.size() - 1);
  EXPECT_EQ(entry["level"], "error");
  EXPECT_EQ(entry["message"], "\"}\n名\uFFFD");
  EXPECT_TRUE(entry["time"].get<std::string>().ends_with('Z'));
}

TEST(Log, PipeThatNobodyReadsHoldsUpNeitherLoggingNorTheExit) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const int standard_error = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);

  std::uint64_t dropped = 0;
  {
    const LogWriter writer({});
    for (int line = 0; line < 50000; ++line) {
      spdlog::info("line {}", line);
    }
    dropped = dropped_log_lines();
  }

  dup2(standard_error, STDERR_FILENO);
  for (const int descriptor : {standard_error, ends[0], ends[1]}) {
    close(descriptor);
  }
  EXPECT_GT(dropped, 0U);
}

}  // namespace
}  // namespace homing
