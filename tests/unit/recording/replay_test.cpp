#include "motion/simd.hpp"
#include "recording/chunk.hpp"
#include "unit/motion/test_mesh.hpp"
#include "unit/recording/recorded_match.hpp"
#include "world/world_json.hpp"

namespace homing {
namespace {

using Replay = RecordingFolder;

std::vector<Chunk> chunks_in(const std::string& bytes) {
  std::istringstream file(bytes);
  read_preamble(file);
  std::vector<Chunk> chunks;
  std::vector<std::uint8_t> encoded;
  while (unpack_chunk(file, encoded) == Unpacked::whole) {
    chunks.push_back(decode_chunk(encoded).value());
  }
  return chunks;
}

std::string file_of(std::span<const Chunk> chunks) {
  std::vector<std::uint8_t> bytes = recording_preamble();
  for (const Chunk& chunk : chunks) {
    std::ranges::copy(pack_chunk(encode_chunk(chunk)), std::back_inserter(bytes));
  }
  return {bytes.begin(), bytes.end()};
}

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

std::string without_events(const std::string& line) {
  return line.substr(0, line.find("\"events\""));
}

std::string line_of(const Arena& arena) {
  World world{.tick = arena.tick()};
  std::vector<RosterEntry> roster;
  for (const Ship& ship : arena.ships()) {
    roster.push_back(ship.entry);
    if (ship.entry.alive) {
      world.ships.push_back(view_of(ship, 60));
    }
  }
  std::vector<Missile> missiles;
  arena.missiles().list(missiles);
  for (const Missile& missile : missiles) {
    world.missiles.push_back(arena.view_of(missile));
  }
  return without_events(to_json_line(world, roster));
}

/// Ship 1 fires once a second along +Z at ship 2, which holds still at `target`.
GameSettings duel_with_target_at(glm::vec3 target) {
  GameSettings game;
  game.room.weapons[0].lifetime = 3;
  game.room.weapons[0].damage = 0;
  game.drones = {{.speed = 0, .fire_rate = 1, .position = glm::vec3(0), .heading = {{0, 0, 1}}},
                 {.speed = 0, .position = target}};
  return game;
}

TEST_F(Replay, IsVerifiedOnEveryInstructionSet) {
  const std::string bytes = record(busy_game(), 1300);
  const std::string original = instruction_set();
  for (const std::string& name : instruction_sets()) {
    use_instruction_set(name);
    const ReplayOutcome outcome = replay_bytes(bytes);
    EXPECT_EQ(outcome.code, 0) << name;
    EXPECT_EQ(outcome.log, "room \"default\", ticks 1 to 1300: verified, every checksum matches\n");
  }
  use_instruction_set(original);
}

TEST_F(Replay, HoldsTheMeshThatItsMissilesHit) {
  GameSettings game = busy_game();
  game.room.level.mesh = terrain(30, 20, hills).pack();
  std::vector<Chunk> chunks = chunks_in(record(game, 500));
  EXPECT_TRUE(mentions(replay_bytes(file_of(chunks)).log, "verified, every checksum matches"));

  std::shared_ptr<const LevelMesh>& stored = chunks[0].header->room.level.mesh;
  ASSERT_NE(stored, nullptr);
  EXPECT_EQ(stored->vertices, game.room.level.mesh->vertices);

  EXPECT_FALSE(decode_chunk(encode_chunk(chunks[0]), HeaderUse::skip).value().header);

  const auto damaged = std::make_shared<LevelMesh>(*stored);
  damaged->packed.pop_back();
  stored = damaged;
  EXPECT_FALSE(decode_chunk(encode_chunk(chunks[0])).value().header);

  stored = nullptr;
  EXPECT_TRUE(mentions(replay_bytes(file_of(chunks)).log, "the checksum differs"));
}

TEST_F(Replay, PrintsTheMatchAtEverySnapshotTickAndEachEventOnce) {
  const std::string bytes = record(busy_game(), 900);
  const auto lines = lines_in(replay_bytes(bytes, {.print = true}).out);
  ASSERT_EQ(lines.size(), 300U);

  Match match(busy_game());
  ShipId player = ShipId::none;
  std::size_t hits = 0;
  for (const std::string& line : lines) {
    for (int tick = 0; tick < 3; ++tick) {
      hits += std::ranges::count(play_busy_tick(match, player).missile_ends, EventType::hit,
                                 &Event::type);
    }
    ASSERT_EQ(without_events(line), line_of(match.arena()));
  }

  const std::string sparse = replay_bytes(bytes, {.print = true, .print_every = 50}).out;
  EXPECT_EQ(lines_in(sparse).size(), 6U);
  std::size_t printed_hits = 0;
  for (auto at = sparse.find("\"hit\""); at != std::string::npos;
       at = sparse.find("\"hit\"", ++at)) {
    ++printed_hits;
  }
  EXPECT_GT(hits, 0U);
  EXPECT_EQ(printed_hits, hits);
}

TEST_F(Replay, AChangedCommandIsCaughtAtItsTick) {
  auto chunks = chunks_in(record(busy_game(), 700));
  Chunk& chunk = chunks[1];
  chunk.commands.insert(chunk.commands.begin(), command::Move{ShipId{1}, {.position = {9, 9, 9}}});
  ++chunk.steps[0].commands;

  const ReplayOutcome outcome = replay_bytes(file_of(chunks));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.log,
            "error: the checksum differs at tick 2\n"
            "note: going on from the keyframe at tick 601\n"
            "room \"default\", ticks 1 to 700: not verified\n");
}

TEST_F(Replay, AChangeThatMovesNothingIsCaughtWithinASecond) {
  auto chunks = chunks_in(record(duel_with_target_at({0, 0, 9}), 100));
  chunks[0].keyframe.ships[1].entry.score = 5;
  EXPECT_TRUE(mentions(replay_bytes(file_of(chunks)).log, "checksum differs at tick 61"));
}

TEST_F(Replay, DamageIsReportedWithItsTickAndPlayGoesOnFromTheNextKeyframe) {
  const auto chunks = chunks_in(record(busy_game(), 700));
  std::string bytes = file_of(chunks);
  const std::string whole = replay_bytes(bytes, {.print = true}).out;
  bytes[file_of(std::span(chunks).first(3)).size() + 30] ^= 1;

  const ReplayOutcome outcome = replay_bytes(bytes, {.print = true});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(mentions(outcome.log,
                       "damaged after tick " + std::to_string(count(chunks[3].first_tick - 1))));
  EXPECT_EQ(lines_in(outcome.out).back(), lines_in(whole).back());
}

TEST_F(Replay, GoesOnFromTheNextKeyframeWhateverTheDamageAndWhereverItStarts) {
  const std::string bytes = record(duel_with_target_at({0, 0, 2}), 620);
  const auto chunks = chunks_in(bytes);
  const auto keyframe = std::find_if(chunks.begin() + 1, chunks.end(),
                                     [](const Chunk& chunk) { return chunk.has_keyframe; });
  const std::size_t keyframe_starts = file_of({chunks.begin(), keyframe - 1}).size();
  ASSERT_GT(keyframe_starts, 2000U);

  // Zeroed, filled with ones, lost, and pushed apart.
  const std::vector<std::pair<std::size_t, std::string>> damages{
      {512, std::string(512, '\0')}, {512, std::string(512, '\xFF')}, {9, ""}, {0, "junk"}};
  for (const auto& [size, replacement] : damages) {
    for (std::size_t at = 0; at + size < keyframe_starts; at += 131) {
      const ReplayOutcome outcome = replay_bytes(std::string(bytes).replace(at, size, replacement));
      ASSERT_EQ(outcome.code, 1) << at;
      ASSERT_TRUE(mentions(outcome.log, "error: the file is damaged")) << at;
      ASSERT_TRUE(mentions(outcome.log, " to 620: not verified")) << at;
      ASSERT_FALSE(mentions(outcome.log, "differs")) << at;
    }
  }
}

TEST_F(Replay, NoDamagedByteGoesUnnoticedAndChangesTheMatch) {
  const std::string bytes = record(duel_with_target_at({0, 0, 2}), 70);
  const ReplayOutcome whole = replay_bytes(bytes, {.print = true});
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 0x10;
    const ReplayOutcome outcome = replay_bytes(damaged, {.print = true});
    ASSERT_TRUE(outcome.code == 1 || (outcome.out == whole.out && outcome.log == whole.log)) << at;
  }
}

TEST_F(Replay, AFileCutAtAnyByteSaysSoAndPlaysWhatItHolds) {
  const std::string bytes = record(duel_with_target_at({0, 0, 2}), 130);
  const std::string whole = replay_bytes(bytes, {.print = true}).out;
  const std::size_t first_chunk_end =
      file_of(std::span<const Chunk>(chunks_in(bytes)).first(1)).size();
  for (std::size_t size = recording_preamble().size(); size < bytes.size(); size += 3) {
    const ReplayOutcome outcome = replay_bytes(bytes.substr(0, size), {.print = true});
    ASSERT_TRUE(mentions(outcome.log, "cut short"));
    ASSERT_EQ(outcome.code, size < first_chunk_end ? 1 : 0);
    ASSERT_TRUE(whole.starts_with(outcome.out));
  }
}

TEST_F(Replay, AnotherMotionVersionPlaysFromItsKeyframesUnverified) {
  const std::string bytes = record(busy_game(), 603);
  auto chunks = chunks_in(bytes);
  // As if the recording's version had flown its ships from other places.
  chunks[0].header->motion_version = kMotionVersion + 1;
  chunks[0].keyframe.ships[0].pose.position.y /= 2;

  const ReplayOutcome outcome = replay_bytes(file_of(chunks), {.print = true});
  const auto lines = lines_in(outcome.out);
  const auto true_lines = lines_in(replay_bytes(bytes, {.print = true}).out);
  ASSERT_EQ(lines.size(), true_lines.size());
  EXPECT_NE(lines.front(), true_lines.front());
  EXPECT_EQ(without_events(lines.back()), without_events(true_lines.back()));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(mentions(outcome.log, "played from its keyframes"));
  EXPECT_TRUE(mentions(outcome.log, "not verified"));
  EXPECT_FALSE(mentions(outcome.log, "error"));
}

TEST_F(Replay, NamesWhatIsWrongWithAFileThatItCannotPlay) {
  EXPECT_TRUE(mentions(replay_bytes("[server]\nport = 7777\n").log, "not a homing recording"));
  EXPECT_TRUE(mentions(replay_bytes({"HOMINGRC\2\0\0\0", 12}).log, "has format 2"));

  std::ostringstream log;
  EXPECT_EQ(replay({.file = folder / "absent"}, log, log), 2);
  EXPECT_TRUE(mentions(log.str(), "No such file"));
  EXPECT_EQ(replay({.file = folder}, log, log), 2);
  EXPECT_TRUE(mentions(log.str(), "Is a directory"));
}

TEST_F(Replay, ExplainsAHit) {
  const std::string bytes = record(duel_with_target_at({6, 0, 6}), 300);
  const ReplayOutcome outcome = replay_bytes(bytes, {.missile = MissileId{1}});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_TRUE(mentions(outcome.out, "from (0.00, 0.00, 0.00) along (0.00, 0.00, 1.00)"));
  EXPECT_TRUE(mentions(outcome.out, "8.49 m away, 45 degrees off the nose"));
  EXPECT_TRUE(mentions(outcome.out, "6.0 m/s, target"));
  EXPECT_TRUE(mentions(lines_in(outcome.out).back(), "hit ship 2"));

  const ReplayOutcome unknown = replay_bytes(bytes, {.missile = MissileId{999}});
  EXPECT_EQ(unknown.code, 1);
  EXPECT_TRUE(mentions(unknown.log, "no missile 999"));
}

TEST_F(Replay, ExplainsAMiss) {
  const std::string bytes = record(duel_with_target_at({1.9F, 0, 0}), 300);
  const std::string story = replay_bytes(bytes, {.missile = MissileId{1}}).out;
  EXPECT_TRUE(mentions(story, ": 1.8"));
  EXPECT_TRUE(mentions(story, "a hit takes 0.50 m"));
  EXPECT_TRUE(mentions(lines_in(story).back(), "expired"));
  EXPECT_TRUE(mentions(lines_in(story).back(), "after 3.00 s"));
}

TEST_F(Replay, ExplainsSplitsDecoysAndInterceptions) {
  GameSettings game;
  game.room.teams = {"red", "blue"};
  game.room.weapons = {
      {.name = "carrier", .next = {"seeker", 2, 40, 0.5F}},
      {.damage = 0},
      {.name = "flare", .speed = 1, .turn_rate = 0, .decoy_range = 10, .decoy_chance = 0.5F},
      {.name = "gun",
       .speed = 90,
       .turn_rate = 0,
       .lifetime = 0.2F,
       .radius = 0.3F,
       .lock_range = 8,
       .intercepts = true}};
  const auto drone = [](const char* weapon, const char* team, float x) {
    return DroneGroup{
        .speed = 0, .fire_rate = 1, .weapon = weapon, .team = team, .position = glm::vec3(x, 0, 0)};
  };
  game.drones = {drone("carrier", "red", 0), drone("flare", "blue", -18), drone("gun", "blue", 18)};
  const std::string bytes = record(game, 480);

  std::string stories;
  for (int id = 1; id <= 25; ++id) {
    const ReplayOutcome outcome = replay_bytes(bytes, {.missile = MissileId::none + id});
    EXPECT_TRUE(mentions(outcome.log, "verified, every checksum matches"));
    stories += outcome.out;
  }
  for (const char* words :
       {"split into missiles 2 to 3", "descends from missile 1, fired by ship 1",
        R"(drawn off ship 2 "drone-2" by its flare, missile)", "draws off missile",
        "was intercepted by missile", ": intercepted missile"}) {
    EXPECT_TRUE(mentions(stories, words));
  }
  const std::string printed = replay_bytes(bytes, {.print = true}).out;
  for (const char* type : {R"("split")", R"("decoyed")", R"("intercepted")"}) {
    EXPECT_NE(printed.find(type), std::string::npos) << type;
  }
}

// The file holds 700 ticks of busy_game(), as release 1 wrote them. It stands for the recordings
// that users keep, so it is never made again.
std::string released_recording() {
  return bytes_in(HOMING_TESTS_DIR "/unit/recording/format-1.homing");
}

TEST(FormatOne, StillPlays) {
  const ReplayOutcome outcome = replay_bytes(released_recording(), {.print = true});
  EXPECT_TRUE(mentions(outcome.log, "ticks 1 to 700: verified"));
  EXPECT_FALSE(mentions(outcome.log, "error"));
  EXPECT_EQ(lines_in(outcome.out).size(), 233U);
}

TEST(FormatOne, GoesOnAfterAZeroedSector) {
  const std::string bytes = released_recording();
  const std::string last_line = lines_in(replay_bytes(bytes, {.print = true}).out).back();
  for (std::size_t at = 1536; at < bytes.size() / 2; at += 512) {
    const ReplayOutcome outcome =
        replay_bytes(std::string(bytes).replace(at, 512, 512, '\0'), {.print = true});
    EXPECT_TRUE(mentions(outcome.log, "going on from the keyframe at tick 601")) << at;
    EXPECT_EQ(lines_in(outcome.out).back(), last_line) << at;
  }
}

}  // namespace
}  // namespace homing
