#include <sys/resource.h>

#include <thread>

#include "recording/recording_thread.hpp"
#include "unit/recording/recorded_match.hpp"

namespace homing {
namespace {

using Recording = RecordingFolder;

template <typename Condition>
bool comes_true(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return condition();
}

void observe_ticks(MatchObserver& observer, Match& match, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    observer.after_step(match, match.step());
  }
}

TEST_F(Recording, WhatWasPlayedReachesTheDiskWhileTheRoomIsStillOpen) {
  Recorder recorder(folder, failures);
  const auto observer = recorder.observe("default");
  Match match(busy_game());
  observe_ticks(*observer, match, 100);

  ReplayOutcome outcome{};
  ASSERT_TRUE(comes_true([&] {
    outcome = replay_bytes(files().empty() ? "" : bytes_in(files()[0]));
    return mentions(outcome.log, "cut short after tick 100");
  }));
  EXPECT_EQ(outcome.code, 0);
}

TEST_F(Recording, RoomsOnSeveralThreadsWithOneNameEachGetAFile) {
  {
    Recorder recorder(folder, failures);
    std::vector<std::jthread> rooms(4);
    for (std::jthread& room : rooms) {
      room = std::jthread([&recorder] {
        Match match(busy_game());
        observe_ticks(*recorder.observe("same"), match, 700);
      });
    }
  }
  ASSERT_EQ(files().size(), 4U);
  for (const auto& file : files()) {
    EXPECT_EQ(replay_bytes(bytes_in(file)).log,
              "room \"same\", ticks 1 to 700: verified, every checksum matches\n");
  }
}

TEST_F(Recording, ARoomsNameIsNeverAPath) {
  const std::chrono::system_clock::time_point time{std::chrono::seconds(86461)};
  EXPECT_EQ(recording_file_stem("../a b\n", time), "19700102T000101Z-%2E%2E%2Fa%20b%0A");
  EXPECT_EQ(recording_file_stem("闘技場-2", time), "19700102T000101Z-闘技場-2");

  const std::string name = "\x1b[2J" + std::string(300, '/');
  {
    Recorder recorder(folder, failures);
    Match match(busy_game());
    observe_ticks(*recorder.observe(name), match, 3);
  }
  ASSERT_EQ(files().size(), 1U);
  EXPECT_TRUE(mentions(replay_bytes(bytes_in(files()[0])).log, "room \"\\x1b[2J///"));
}

TEST_F(Recording, AFolderThatCannotBeMadeIsAnErrorAtStartUp) {
  std::ofstream(folder / "file") << "in the way";
  EXPECT_THROW(Recorder(folder / "file" / "matches", failures), std::runtime_error);
}

TEST_F(Recording, AFullDiskStopsTheRecordingOnceAndNotTheGame) {
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{4096, original.rlim_max};
  {
    Recorder recorder(folder, failures);
    const auto observer = recorder.observe("default");
    Match match(busy_game());
    setrlimit(RLIMIT_FSIZE, &small);
    observe_ticks(*observer, match, 3000);
    const bool stopped = comes_true([&] { return failures > 0; });
    setrlimit(RLIMIT_FSIZE, &original);
    EXPECT_TRUE(stopped);
    observe_ticks(*observer, match, 100);
  }
  EXPECT_EQ(failures, 1U);
  const ReplayOutcome outcome = replay_bytes(bytes_in(files().at(0)));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_TRUE(mentions(outcome.log, "cut short"));
}

TEST_F(Recording, ABacklogOverItsLimitStopsTheRecordingAndKeepsWhatCameBefore) {
  GameSettings game;
  game.drones = {{.count = 50, .fire_rate = 60}};
  {
    // The first step fits, and the keyframe after ten seconds cannot.
    Recorder recorder(folder, failures, 100000);
    Match match(game);
    observe_ticks(*recorder.observe("default"), match, 620);
  }
  EXPECT_EQ(failures, 1U);
  const ReplayOutcome outcome = replay_bytes(bytes_in(files().at(0)));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_TRUE(mentions(outcome.log, "cut short"));
}

}  // namespace
}  // namespace homing
