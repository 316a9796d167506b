#include <nlohmann/json.hpp>
#include <set>

#include "recording/recorded_room.hpp"
#include "unit/recording/recorded_match.hpp"

namespace homing {
namespace {

using Json = nlohmann::json;

/// Greets the room and each player, repeats chat, and sets properties.
class TalkingRules : public StandardRules {
 public:
  void on_start(Game& game) override {
    StandardRules::on_start(game);
    game.send(ShipId::none, "start", "go");
    game.set_property("topic", "tea");
  }

  void on_join(Game& game, const ShipStatus& ship) override {
    const ShipId id = ship.id;
    StandardRules::on_join(game, ship);
    game.send(id, "hello", "you");
    game.set_ship_property(id, "ammo", std::int64_t{5}, Audience::owner);
    game.set_ship_property(id, "rank", "ace", Audience::all);
  }

  void on_message(Game& game, const ShipStatus& /*ship*/, std::string_view kind,
                  std::string_view data) override {
    game.send(ShipId::none, kind, data);
  }
};

/// The built-in game, and whatever a test does after each tick.
class MeddlingRules : public StandardRules {
 public:
  explicit MeddlingRules(std::function<void(Game&)> meddle) : meddle_(std::move(meddle)) {}

  void on_tick(Game& game) override {
    StandardRules::on_tick(game);
    meddle_(game);
  }

 private:
  std::function<void(Game&)> meddle_;
};

class GameRecording : public RecordingFolder {
 protected:
  /// `before_step` is given the tick that is about to be played.
  void record_match(Match& match, int ticks, const std::function<void(int)>& before_step = {},
                    std::size_t backlog = kRecordingBacklogBytes) {
    Recorder recorder(settings, failures, backlog);
    const auto observer = recorder.observe("default");
    for (int tick = 1; tick <= ticks; ++tick) {
      if (before_step) {
        before_step(tick);
      }
      observer->after_step(match, match.step());
    }
  }

  static std::vector<Json> printed_from(const std::filesystem::path& file, std::int64_t every = 0) {
    const ReplayOutcome outcome =
        replay_bytes(bytes_in(file), {.print = true, .print_every = every});
    EXPECT_EQ(outcome.code, 0) << outcome.log;
    std::vector<Json> lines;
    std::istringstream out(outcome.out);
    for (std::string line; std::getline(out, line);) {
      lines.push_back(Json::parse(line));
    }
    return lines;
  }

  [[nodiscard]] std::multiset<std::string> data_of_all_messages() const {
    std::multiset<std::string> data;
    for (const std::filesystem::path& file : files()) {
      for (const Json& line : printed_from(file)) {
        for (const Json& message : line["messages"]) {
          data.insert(message["data"].get<std::string>());
        }
      }
    }
    return data;
  }

  GameSettings quiet_game{.drones = {}};
};

TEST_F(GameRecording, PrintsTheFirstStepsMessagesPropertiesAndEventsAndSaysForWhom) {
  Match match(quiet_game, std::make_unique<TalkingRules>());
  match.join("Ada", 0);
  record_match(match, 6);

  const std::vector<Json> lines = printed_from(files().at(0));
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0]["messages"],
            R"([{"kind":"start","data":"go"},{"kind":"hello","data":"you","to":1}])"_json);
  EXPECT_EQ(lines[0]["events"].at(0)["type"], "spawned");
  EXPECT_EQ(lines[1]["messages"], Json::array());
  EXPECT_EQ(lines[1]["properties"], R"({"topic":"tea"})"_json);
  EXPECT_EQ(lines[1]["ships"][0]["properties"], R"({"ammo":5,"rank":"ace"})"_json);
  EXPECT_EQ(lines[1]["private"], R"([{"ship":1,"key":"ammo","audience":"owner"}])"_json);
}

TEST_F(GameRecording, PrintsWhatPlayersSentEvenAfterTheLastSnapshotTick) {
  Match match(quiet_game, std::make_unique<TalkingRules>());
  const ShipId ada = match.join("Ada", 0);
  record_match(match, 7, [&](int tick) {
    if (tick == 7) {
      match.deliver(ada, {.kind = "chat", .data = "bye"});
    }
  });

  const Json last = printed_from(files().at(0)).back();
  EXPECT_EQ(last["tick"], 7);
  EXPECT_EQ(last["messages"],
            R"([{"kind":"chat","data":"bye","from":1},{"kind":"chat","data":"bye"}])"_json);
  EXPECT_EQ(printed_from(files().at(0), 6).back()["tick"], 6);
}

TEST_F(GameRecording, EachMessageIsInExactlyOneOfTheRotatedFiles) {
  settings.rotate_seconds = 0.25F;
  std::multiset<std::string> sent;
  Match match(quiet_game, std::make_unique<MeddlingRules>([&sent](Game& game) {
                if (game.tick() < Tick{50}) {
                  game.send(ShipId::none, "n", *sent.insert(std::to_string(count(game.tick()))));
                }
              }));
  record_match(match, 50);

  EXPECT_EQ(files().size(), 4U);
  EXPECT_EQ(data_of_all_messages(), sent);
}

TEST_F(GameRecording, TheJoinThatEndsAPauseKeepsItsMessages) {
  settings.idle_seconds = 0.1F;
  Match match(busy_game(), std::make_unique<TalkingRules>());
  record_match(match, 40, [&](int tick) {
    if (tick == 30) {
      match.join("Ada", 0);
    }
  });

  EXPECT_EQ(files().size(), 2U);
  EXPECT_EQ(data_of_all_messages(), (std::multiset<std::string>{"go", "you"}));
}

TEST_F(GameRecording, TheTextOfMessagesCountsAgainstTheBacklog) {
  Match match(quiet_game, std::make_unique<MeddlingRules>([](Game& game) {
                for (int copy = 0; copy < 16; ++copy) {
                  game.send(ShipId::none, "long", std::string(kMaxMessageBytes, 'x'));
                }
              }));
  record_match(match, 2, {}, 16 * kMaxMessageBytes);
  EXPECT_EQ(failures, 1U);
}

TEST_F(GameRecording, TheTextOfAKeyframeCountsAgainstTheBacklog) {
  Match match(quiet_game, std::make_unique<MeddlingRules>([](Game& game) {
                for (int key = 0; key < 100 && game.tick() == Tick{1}; ++key) {
                  game.set_property(std::to_string(key), std::string(kMaxPropertyTextBytes, 'x'));
                }
              }));
  match.step();
  match.step();
  record_match(match, 1, {}, 100 * kMaxPropertyTextBytes);
  EXPECT_EQ(failures, 1U);
}

TEST_F(GameRecording, ARestartedRoomsFileHasItsOwnModeAndWeapons) {
  GameSettings duel = busy_game();
  duel.mode = "duel";
  Match first(quiet_game);
  record_match(first, 30);
  const std::filesystem::path first_file = files().at(0);
  Match second(duel, {}, first.counts());
  record_match(second, 30);

  ASSERT_EQ(files().size(), 2U);
  const std::filesystem::path second_file = files()[files()[0] == first_file ? 1 : 0];
  EXPECT_TRUE(mentions(replay_bytes(bytes_in(second_file)).log,
                       R"(room "default" in mode "duel", ticks 31 to 60: verified)"));
  const RecordedRoom room = open_recorded_room(second_file, {}, 1);
  EXPECT_EQ(room.game->mode, "duel");
  EXPECT_EQ(room.game->room.weapons.size(), 3U);
  EXPECT_EQ(room.playback.start.tick, Tick{30});
}

TEST_F(GameRecording, AMissilesStoryTellsWhatTheRulesDidToIt) {
  GameSettings game;
  game.room.weapons[0].on_target_lost = OnTargetLost::detonate;
  game.drones = {{.speed = 0, .fire_rate = 1, .position = glm::vec3(0), .heading = {{0, 0, 1}}},
                 {.speed = 0, .position = {{0, 0, 9}}},
                 {.speed = 0, .position = {{12, 0, 9}}}};
  Match match(game, std::make_unique<MeddlingRules>([age = 0](Game& live) mutable {
                age += live.find_missile(MissileId{1}) ? 1 : 0;
                if (age == 5 || age == 10) {
                  live.retarget(MissileId{1}, age == 5 ? ShipId{3} : ShipId::none);
                } else if (age == 15) {
                  live.detonate(MissileId{1});
                }
              }));
  record_match(match, 120);

  const std::string story = replay_bytes(bytes_in(files().at(0)), {.missile = MissileId{1}}).out;
  EXPECT_TRUE(mentions(story, "the rules retarget it, and it now chases ship 3"));
  EXPECT_TRUE(mentions(story, "the rules retarget it, and it coasts"));
  EXPECT_TRUE(mentions(story, "was detonated by the rules"));
  EXPECT_FALSE(mentions(story, "its target is gone"));
}

class ServedRecording : public GameRecording {
 protected:
  static constexpr int kTicks = 700;

  void SetUp() override {
    bytes = record(busy_game(), kTicks);
    file = files().at(0);
    Match match(busy_game());
    ShipId player = ShipId::none;
    for (int tick = 0; tick <= kTicks; ++tick) {
      checksums.push_back(match.arena().checksum());
      play_busy_tick(match, player);
    }
  }

  /// Plays it as a room would, checks each tick against the match, and gives the first and the
  /// last.
  std::pair<std::int64_t, std::int64_t> play(std::optional<Tick> from) {
    RecordedRoom room = open_recorded_room(file, from, 1);
    const Tick start = room.playback.start.tick;
    Match match(room.game, {}, {}, {}, std::move(room.playback));
    Tick last = start;
    for (; !match.is_finished(); match.step()) {
      last = match.arena().tick();
      EXPECT_EQ(match.arena().checksum(), checksums.at(count(last))) << count(last);
    }
    return {count(start), count(last)};
  }

  std::string refusal(std::optional<Tick> from, float speed = 1) {
    try {
      open_recorded_room(file, from, speed);
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  using Range = std::pair<std::int64_t, std::int64_t>;
  std::string bytes;
  std::filesystem::path file;
  std::vector<std::uint64_t> checksums;  ///< By tick.
};

TEST_F(ServedRecording, PlaysTheSameBitsFromAnyTick) {
  EXPECT_EQ(play({}), Range(0, kTicks));
  for (const int from : {0, 1, 299, 600, 601, 603, 700}) {
    EXPECT_EQ(play(Tick{from}), Range(from - from % 3, kTicks));
  }
}

TEST_F(ServedRecording, OfReleaseOneStartsAtItsFirstSnapshotTick) {
  file = HOMING_TESTS_DIR "/unit/recording/format-1.homing";
  RecordedRoom room = open_recorded_room(file, {}, 4);
  EXPECT_EQ(room.playback.start.tick, Tick{3});
  EXPECT_EQ(room.playback.speed, 4);

  int ticks = 3;
  for (std::vector<Command> commands; room.playback.next(commands);) {
    ++ticks;
  }
  EXPECT_EQ(ticks, 700);
}

TEST_F(ServedRecording, EndsAtDamageAndCanBeStartedAfterIt) {
  std::ofstream(file, std::ios::binary) << bytes.replace(bytes.size() / 3, 64, 64, '\0');

  const auto [first, last] = play({});
  EXPECT_EQ(first, 0);
  EXPECT_GT(last, 60);
  EXPECT_LT(last, 500);
  EXPECT_EQ(play(Tick{last + 30}), Range(603, kTicks));
  EXPECT_EQ(play(Tick{650}), Range(648, kTicks));
}

TEST_F(ServedRecording, NamesWhyItCannotBePlayed) {
  EXPECT_EQ(refusal(Tick{5000}), "cannot play from tick 5000: the recording has ticks 1 to 700");
  EXPECT_EQ(refusal(Tick{-1}), "cannot play from tick -1: the recording has ticks 1 to 700");
  EXPECT_TRUE(mentions(refusal({}, 0), "speed must be above 0"));

  std::ofstream(file) << "[server]\nport = 7777\n";
  EXPECT_TRUE(mentions(refusal({}), "not a homing recording"));
  file = folder / "absent";
  EXPECT_TRUE(mentions(refusal({}), "No such file"));
}

}  // namespace
}  // namespace homing
