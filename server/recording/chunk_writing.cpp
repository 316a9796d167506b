#include "recording/chunk.hpp"
#include "schema/recording_generated.h"
#include "wire/convert.hpp"
#include "wire/game_news.hpp"
#include "wire/handshake.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

namespace rec = fb::rec;
using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

rec::Pose to_stored(const Pose& pose) {
  return {to_wire(pose.position), to_wire(pose.rotation)};
}

rec::Point to_stored(TrackPoint point) {
  return {point.x, point.y, point.z};
}

fb::ShipSpec to_stored(const ShipSpec& spec) {
  return {spec.radius, spec.speed, spec.turn_rate, spec.health};
}

std::uint32_t to_stored(ShipId ship) {
  return static_cast<std::uint32_t>(ship);
}

Offset<rec::Traits> write_traits(FlatBufferBuilder& builder, const ShipTraits& traits) {
  return traits == ShipTraits{} ? 0
                                : rec::CreateTraits(builder, builder.CreateString(traits.kind),
                                                    traits.lockable, traits.solid, traits.listed);
}

Offset<flatbuffers::Vector<float>> write_later_fields(FlatBufferBuilder& builder,
                                                      const ShipSpec& spec) {
  return is_basic(spec) ? 0 : write_ship_fields(builder, spec);
}

Offset<flatbuffers::Vector<std::uint32_t>> write_other_targets(FlatBufferBuilder& builder,
                                                               const command::Fire& fire) {
  const std::vector<ShipId>& others = fire.other_targets;
  const auto stored = [&](std::size_t index) { return to_stored(others[index]); };
  return others.empty() ? 0 : builder.CreateVector<std::uint32_t>(others.size(), stored);
}

/// What a command's table points to. FlatBuffers must have it before the table is begun.
struct CommandParts {
  Offset<flatbuffers::String> name;
  Offset<flatbuffers::String> data;
  Offset<rec::Traits> traits;
  Offset<fb::Property> property;
  Offset<flatbuffers::Vector<float>> ship_fields;
  Offset<flatbuffers::Vector<std::uint32_t>> other_targets;
};

template <typename Kind>
CommandParts write_parts(FlatBufferBuilder& builder, const Kind& command) {
  if constexpr (std::is_same_v<Kind, command::AddShip>) {
    return {.name = builder.CreateString(command.name),
            .traits = write_traits(builder, command.traits),
            .ship_fields = write_later_fields(builder, command.spec)};
  } else if constexpr (std::is_same_v<Kind, command::Refit>) {
    return {.ship_fields = write_ship_fields(builder, command.spec)};
  } else if constexpr (std::is_same_v<Kind, command::Fire>) {
    return {.other_targets = write_other_targets(builder, command)};
  } else if constexpr (std::is_same_v<Kind, command::AnswerShot>) {
    return {.name = optional_text(builder, command.reason),
            .other_targets = write_other_targets(builder, command.fire)};
  } else if constexpr (std::is_same_v<Kind, command::SetProperty>) {
    return {.property = write_property(builder, {command.owner, command.key, command.value})};
  } else if constexpr (requires { command.data; }) {
    return {.name = builder.CreateString(command.kind), .data = builder.CreateString(command.data)};
  } else {
    return {};
  }
}

/// Writes one command's table.
class CommandWriter {
 public:
  CommandWriter(FlatBufferBuilder& builder, const CommandParts& parts) : table_(builder) {
    table_.add_name(parts.name);
    table_.add_data(parts.data);
    table_.add_traits(parts.traits);
    table_.add_property(parts.property);
    table_.add_ship_fields(parts.ship_fields);
    table_.add_other_targets(parts.other_targets);
  }

  void operator()(const command::AddShip& add) {
    start(rec::Verb::AddShip, add.ship);
    const fb::ShipSpec spec = to_stored(add.spec);
    table_.add_spec(&spec);
    table_.add_team(add.team);
    table_.add_is_player(add.is_player);
  }

  void operator()(const command::RemoveShip& remove) { start(rec::Verb::RemoveShip, remove.ship); }
  void operator()(const command::DeclareWin& win) { start(rec::Verb::DeclareWin, win.ship); }
  void operator()(const command::Spawn& spawn) { place(rec::Verb::Spawn, spawn.ship, spawn.pose); }
  void operator()(const command::Move& move) { place(rec::Verb::Move, move.ship, move.pose); }
  void operator()(const command::Fire& fire) { shoot(rec::Verb::Fire, fire); }

  void operator()(const command::Destroy& destroy) {
    start(rec::Verb::Destroy, destroy.ship);
    table_.add_other(to_stored(destroy.by));
  }

  void operator()(const command::Steer& steer) {
    start(rec::Verb::Steer, steer.ship);
    const fb::Stick stick = to_wire(steer.stick);
    const fb::StickExtra extra = extra_of(steer.stick);
    table_.add_stick(&stick);
    table_.add_stick_extra(is_basic(steer.stick) ? nullptr : &extra);
  }

  void operator()(const command::Refit& refit) {
    start(rec::Verb::Refit, refit.ship);
    table_.add_ship_class(refit.ship_class);
  }

  void operator()(const command::SetHealth& set) {
    start(rec::Verb::SetHealth, set.ship);
    table_.add_health(set.health);
  }

  void operator()(const command::SetScore& set) {
    start(rec::Verb::SetScore, set.ship);
    table_.add_score(set.score);
  }

  void operator()(const command::SetTeam& set) {
    start(rec::Verb::SetTeam, set.ship);
    table_.add_team(set.team);
  }

  void operator()(const command::AnswerShot& answer) {
    shoot(rec::Verb::AnswerShot, answer.fire);
    table_.add_shot(static_cast<std::uint64_t>(answer.shot));
    table_.add_refusal(static_cast<std::uint8_t>(answer.refusal));
  }

  void operator()(const command::LoseTarget& lose) { start(rec::Verb::LoseTarget, lose.missile); }

  void operator()(const command::RetargetMissile& retarget) {
    start(rec::Verb::RetargetMissile, retarget.missile);
    table_.add_other(to_stored(retarget.target));
  }

  void operator()(const command::Detonate& end) { start(rec::Verb::Detonate, end.missile); }
  void operator()(const command::SendMessage& sent) { start(rec::Verb::SendMessage, sent.to); }
  void operator()(const command::ReceiveMessage& received) {
    start(rec::Verb::ReceiveMessage, received.from);
  }

  void operator()(const command::SetProperty& set) {
    table_.add_verb(rec::Verb::SetProperty);
    table_.add_audience(static_cast<std::uint8_t>(set.audience));
  }

  void operator()(const command::DeclareDraw& /*draw*/) { table_.add_verb(rec::Verb::DeclareDraw); }

  void operator()(const command::ClearMissiles& /*clear*/) {
    table_.add_verb(rec::Verb::ClearMissiles);
  }

  Offset<rec::Command> finish() { return table_.Finish(); }

 private:
  void start(rec::Verb verb, ShipId ship) {
    table_.add_ship(to_stored(ship));
    table_.add_verb(verb);
  }

  void start(rec::Verb verb, MissileId missile) {
    table_.add_missile(static_cast<std::uint64_t>(missile));
    table_.add_verb(verb);
  }

  void place(rec::Verb verb, ShipId ship, const Pose& pose) {
    start(verb, ship);
    const rec::Pose stored = to_stored(pose);
    table_.add_pose(&stored);
  }

  void shoot(rec::Verb verb, const command::Fire& fire) {
    table_.add_other(to_stored(fire.target));
    table_.add_aim(static_cast<std::uint32_t>(fire.aim));
    start(verb, fire.ship);
    table_.add_weapon(fire.weapon);
    if (fire.team) {
      table_.add_shot_team(*fire.team);
    }
    if (fire.origin) {
      const rec::Point origin = to_stored(*fire.origin);
      table_.add_origin(&origin);
    }
    if (fire.muzzle != 0) {
      table_.add_muzzle(fire.muzzle);
    }
    if (fire.target_missile != MissileId::none) {
      table_.add_missile(static_cast<std::uint64_t>(fire.target_missile));
    }
  }

  rec::CommandBuilder table_;
};

Offset<rec::Command> write_command(FlatBufferBuilder& builder, const Command& command) {
  CommandWriter writer(
      builder, std::visit([&](const auto& kind) { return write_parts(builder, kind); }, command));
  std::visit(writer, command);
  return writer.finish();
}

template <typename Kind>
std::vector<Offset<rec::Command>> write_commands(FlatBufferBuilder& builder,
                                                 const std::vector<Kind>& commands) {
  std::vector<Offset<rec::Command>> tables;
  tables.reserve(commands.size());
  for (const Kind& command : commands) {
    tables.push_back(write_command(builder, command));
  }
  return tables;
}

Offset<rec::Ship> write_ship(FlatBufferBuilder& builder, const Ship& ship) {
  const RosterEntry& entry = ship.entry;
  const fb::ShipSpec spec = to_stored(ship.spec);
  const rec::Pose pose = to_stored(ship.pose);
  const rec::Point point = to_stored(ship.point);
  const rec::Point step = to_stored(ship.step);
  const fb::Stick stick = to_wire(ship.stick);
  const fb::StickExtra extra = extra_of(ship.stick);
  const fb::Vec3 velocity = to_wire(ship.momentum.velocity);
  const auto traits = write_traits(builder, entry.traits);
  const auto fields = write_later_fields(builder, ship.spec);
  return rec::CreateShip(
      builder, to_stored(entry.id), builder.CreateString(entry.name), entry.team, entry.is_player,
      entry.radius, entry.full_health, entry.health, entry.score, entry.alive, &spec, ship.life,
      static_cast<std::int32_t>(ship.slot), &pose, &point, &step, &stick, count(ship.born), traits,
      &extra, fields, entry.ship_class, &velocity, ship.momentum.boost);
}

std::vector<rec::MissileExtra> extras_of(std::span<const Missile> missiles) {
  const auto has_extra = [](const Missile& missile) {
    return missile.target_missile != MissileId::none || missile.ancestor != MissileId::none ||
           missile.speed != 0;
  };
  std::vector<rec::MissileExtra> extras;
  if (std::ranges::any_of(missiles, has_extra)) {
    for (const Missile& missile : missiles) {
      extras.emplace_back(static_cast<std::uint64_t>(missile.target_missile),
                          static_cast<std::uint64_t>(missile.ancestor), missile.speed);
    }
  }
  return extras;
}

Offset<rec::Keyframe> write_keyframe(FlatBufferBuilder& builder, const ArenaState& state) {
  std::vector<Offset<rec::Ship>> ships;
  ships.reserve(state.ships.size());
  for (const Ship& ship : state.ships) {
    ships.push_back(write_ship(builder, ship));
  }

  std::vector<rec::Slot> slots;
  slots.reserve(state.slots_free_from.size());
  for (const Tick free_from : state.slots_free_from) {
    slots.emplace_back(count(free_from));
  }

  std::vector<rec::Missile> missiles;
  std::vector<std::int16_t> teams;
  bool has_teams = false;
  missiles.reserve(state.missiles.size());
  teams.reserve(state.missiles.size());
  for (const Missile& missile : state.missiles) {
    missiles.emplace_back(static_cast<std::uint64_t>(missile.id), count(missile.launched),
                          to_stored(missile.owner), static_cast<std::int32_t>(missile.target),
                          to_stored(missile.pose), missile.weapon);
    teams.push_back(missile.team ? std::int16_t{*missile.team} : std::int16_t{-1});
    has_teams = has_teams || missile.team;
  }

  const auto properties = write_commands(builder, state.properties);
  const std::vector<rec::MissileExtra> extras = extras_of(state.missiles);
  return rec::CreateKeyframeDirect(
      builder, count(state.tick), static_cast<std::uint64_t>(state.next_missile), &ships, &slots,
      &missiles, has_teams ? &teams : nullptr, &properties, extras.empty() ? nullptr : &extras);
}

Offset<rec::Header> write_header(FlatBufferBuilder& builder, const RecordingHeader& header) {
  const auto frame =
      to_frame(Welcome{.room_name = header.room_name, .room = header.room, .mode = header.mode});
  const Bytes welcome = Bytes(frame).subspan(kFramePrefixBytes);
  const LevelMesh* mesh = header.room.level.mesh.get();
  const auto packed = mesh != nullptr ? builder.CreateVector(mesh->packed) : 0;
  return rec::CreateHeader(builder, header.motion_version,
                           builder.CreateVector(welcome.data(), welcome.size()),
                           header.missiles_per_room, packed);
}

}  // namespace

std::vector<std::uint8_t> encode_chunk(const Chunk& chunk) {
  FlatBufferBuilder builder;
  // Otherwise a health of -0 is left out, as equal to the default, and comes back with other bits.
  builder.ForceDefaults(true);

  std::vector<rec::Step> steps;
  std::vector<rec::Checksum> checksums;
  for (const RecordedStep& step : chunk.steps) {
    if (step.checksum) {
      checksums.emplace_back(count(chunk.first_tick) + std::ssize(steps), *step.checksum);
    }
    steps.emplace_back(step.commands, step.digest);
  }

  const auto commands = write_commands(builder, chunk.commands);
  const auto opening = write_commands(builder, chunk.opening_commands);
  const auto header = chunk.header ? write_header(builder, *chunk.header) : 0;
  const auto keyframe = chunk.has_keyframe ? write_keyframe(builder, chunk.keyframe) : 0;
  builder.Finish(rec::CreateChunkDirect(builder, header, count(chunk.first_tick), &steps, &commands,
                                        &checksums, keyframe, chunk.last,
                                        opening.empty() ? nullptr : &opening));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace homing
