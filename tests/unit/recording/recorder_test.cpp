#include <sys/resource.h>

#include <functional>
#include <thread>

#include "recording/recording_files.hpp"
#include "unit/recording/recorded_match.hpp"

namespace homing {
namespace {

using Recording = RecordingFolder;

template <typename Condition>
bool comes_true(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

void observe_ticks(MatchObserver& observer, Match& match, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    observer.after_step(match, match.step());
  }
}

/// The closing line of each file's replay, in the order of their first ticks.
std::vector<std::string> results_on(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> shot_results;
  shot_results.reserve(files.size());
  for (const auto& file : files) {
    const std::string log = replay_bytes(bytes_in(file)).log;
    shot_results.push_back(log.substr(log.find("ticks ") + 6));
  }
  std::ranges::sort(shot_results, {}, [](const std::string& result) { return std::stoi(result); });
  return shot_results;
}

const std::string kVerified = ": verified, every checksum matches\n";

TEST_F(Recording, WhatWasPlayedReachesTheDiskWhileTheRoomIsStillOpen) {
  Recorder recorder(settings, failures);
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
    Recorder recorder(settings, failures);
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
    Recorder recorder(settings, failures);
    Match match(busy_game());
    observe_ticks(*recorder.observe(name), match, 3);
  }
  ASSERT_EQ(files().size(), 1U);
  EXPECT_TRUE(mentions(replay_bytes(bytes_in(files()[0])).log, "room \"\\x1b[2J///"));
}

TEST_F(Recording, AFolderThatCannotBeMadeIsAnErrorAtStartUp) {
  std::ofstream(folder / "file") << "in the way";
  EXPECT_THROW(Recorder(RecordSettings{.directory = folder / "file" / "matches"}, failures),
               std::runtime_error);
}

TEST_F(Recording, AFullDiskStopsTheRecordingOnceAndAFreedOneGetsANewFile) {
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{4096, original.rlim_max};
  {
    Recorder recorder(settings, failures);
    const auto observer = recorder.observe("default");
    Match match(busy_game());
    setrlimit(RLIMIT_FSIZE, &small);
    observe_ticks(*observer, match, 3000);
    const bool stopped = comes_true([&] { return failures > 0; });
    setrlimit(RLIMIT_FSIZE, &original);
    EXPECT_TRUE(stopped);

    const ReplayOutcome outcome = replay_bytes(bytes_in(files().at(0)));
    EXPECT_EQ(outcome.code, 0);
    EXPECT_TRUE(mentions(outcome.log, "cut short"));
    EXPECT_TRUE(comes_true([&] {
      observe_ticks(*observer, match, 1);
      return files().size() == 2;
    }));
  }
  EXPECT_EQ(failures, 1U);
  EXPECT_TRUE(results_on(files()).at(1).ends_with(kVerified));
}

TEST_F(Recording, AFileThatCannotBeStartedIsNotLeftEmpty) {
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit none{0, original.rlim_max};
  setrlimit(RLIMIT_FSIZE, &none);
  {
    Recorder recorder(settings, failures);
    Match match(busy_game());
    observe_ticks(*recorder.observe("default"), match, 3);
  }
  setrlimit(RLIMIT_FSIZE, &original);
  EXPECT_EQ(failures, 1U);
  EXPECT_TRUE(files().empty());
}

TEST_F(Recording, AFileThatIsTakenAwayIsFollowedByANewOne) {
  using Path = std::filesystem::path;
  const std::vector<std::function<void(const Path&)>> mishaps{
      [](const Path& file) { std::filesystem::remove(file); },
      [](const Path& file) { std::filesystem::remove_all(file.parent_path()); },
      [](const Path& file) { std::filesystem::resize_file(file, 0); },
      [&](const Path& file) { std::filesystem::rename(file, folder / "moved"); },
  };
  const Path matches = folder / "matches";
  const auto playable_file = [&] {
    std::error_code absent;
    for (const Path& file : std::filesystem::directory_iterator(matches, absent)) {
      if (replay_bytes(bytes_in(file)).code == 0) {
        return file;
      }
    }
    return Path();
  };

  for (const auto& mishap : mishaps) {
    std::filesystem::remove_all(matches);
    failures = 0;
    Recorder recorder(RecordSettings{.directory = matches}, failures);
    const auto observer = recorder.observe("default");
    Match match(busy_game());
    const auto is_recorded = [&] {
      observe_ticks(*observer, match, 1);
      return !playable_file().empty();
    };
    ASSERT_TRUE(comes_true(is_recorded));
    mishap(playable_file());
    EXPECT_TRUE(comes_true(is_recorded));
    EXPECT_EQ(failures, 1U);
  }
}

TEST_F(Recording, RotatedFilesEachVerifyAndLeaveNoTickOut) {
  settings.rotate_seconds = 10;
  record(busy_game(), 1300);
  EXPECT_EQ(results_on(files()), (std::vector{"1 to 601" + kVerified, "601 to 1201" + kVerified,
                                              "1201 to 1300" + kVerified}));
}

TEST_F(Recording, ARoomWithoutPlayersIsNotRecordedUntilOneJoins) {
  settings.idle_seconds = 2;
  {
    Recorder recorder(settings, failures);
    const auto observer = recorder.observe("default");
    Match match(busy_game());
    observe_ticks(*observer, match, 500);
    const ShipId player = match.join("ada", 0);
    observe_ticks(*observer, match, 300);
    match.leave(player);
    observe_ticks(*observer, match, 500);
  }
  EXPECT_EQ(results_on(files()), (std::vector{"1 to 120" + kVerified, "501 to 920" + kVerified}));
  EXPECT_EQ(failures, 0U);
}

class RecordingCap : public RecordingFolder {
 protected:
  /// Each is written later than the one before.
  std::filesystem::path store(const std::string& name, const std::string& start = "HOMINGRC") {
    std::ofstream(folder / name) << start << std::string(1000 - start.size(), 'x');
    std::filesystem::last_write_time(folder / name, written_ += std::chrono::seconds(1));
    return folder / name;
  }

 private:
  std::filesystem::file_time_type written_ =
      std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
};

TEST_F(RecordingCap, DeletesTheOldestRecordingsAndNothingElse) {
  std::filesystem::create_directory(folder / "20260101T000000Z-folder.homing");
  const std::vector others{store("notes.txt"),
                           store("kept.homing"),
                           store("20260101T000000Z-a.homing.bak"),
                           store("20260101T000000Z-text.homing", "not ours"),
                           store("20260101T000000Z-folder.homing/20260101T000000Z-a.homing"),
                           folder / "20260101T000000Z-link.homing"};
  std::filesystem::create_symlink(others[1], others.back());
  const auto oldest = store("20260103T000000Z-a.homing");
  const auto older = store("20260102T000000Z-a.2.homing");
  const auto newest = store("20260101T000000Z-闘技場.homing");

  RecordingDirectory(folder, 0).make_space_for(1U << 30U);
  RecordingDirectory(folder, 4000).make_space_for(1000);
  EXPECT_TRUE(exists(oldest));

  RecordingDirectory(folder, 3999).make_space_for(1000);
  EXPECT_FALSE(exists(oldest));
  EXPECT_TRUE(exists(older));

  RecordingDirectory(folder, 1).make_space_for(1000);
  EXPECT_FALSE(exists(newest));
  for (const auto& other : others) {
    EXPECT_TRUE(exists(other)) << other;
  }
}

TEST_F(RecordingCap, SparesAFileThatAnyServerIsWriting) {
  RecordingFile file =
      RecordingDirectory(folder, 0).create("default", std::vector<std::uint8_t>(9));
  RecordingDirectory(folder, 1).make_space_for(1);
  EXPECT_TRUE(file.is_in_place());
  file.close();
  RecordingDirectory(folder, 1).make_space_for(1);
  EXPECT_FALSE(file.is_in_place());
}

TEST_F(RecordingCap, HoldsForOneRoomThatNeverCloses) {
  settings.max_megabytes = 1;
  GameSettings game;
  game.drones = {{.count = 50, .fire_rate = 20}};
  game.room.weapons[0].lifetime = 1;
  game.room.weapons[0].damage = 0;
  {
    Recorder recorder(settings, failures);
    const auto observer = recorder.observe("default");
    Match match(game);
    observe_ticks(*observer, match, 1);
    ASSERT_TRUE(comes_true([&] { return !files().empty(); }));
    const std::filesystem::path first = files().front();
    EXPECT_TRUE(comes_true([&] {
      observe_ticks(*observer, match, 10);
      return !exists(first);
    }));
  }

  std::uintmax_t total = 0;
  for (const auto& file : files()) {
    total += file_size(file);
    EXPECT_EQ(replay_bytes(bytes_in(file)).code, 0);
  }
  EXPECT_GT(total, 0U);
  EXPECT_LE(total, 1'000'000U);
  EXPECT_EQ(failures, 0U);
}

TEST_F(Recording, ABacklogOverItsLimitStopsTheRecordingAndKeepsWhatCameBefore) {
  GameSettings game;
  game.drones = {{.count = 50, .fire_rate = 60}};
  {
    // The first step fits, and the keyframe after ten seconds cannot.
    Recorder recorder(settings, failures, 100000);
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
