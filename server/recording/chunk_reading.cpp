#include "compact/mesh_codec.hpp"
#include "recording/chunk.hpp"
#include "schema/recording_generated.h"
#include "wire/convert.hpp"
#include "wire/game_news.hpp"
#include "wire/handshake.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

namespace rec = fb::rec;

/// A copy of a struct field, or zeros if it is missing.
template <typename Struct>
Struct or_zeros(const Struct* field) {
  Struct copy;
  if (field != nullptr) {
    std::memcpy(static_cast<void*>(&copy), static_cast<const void*>(field), sizeof copy);
  }
  return copy;
}

Pose from_stored(const rec::Pose& pose) {
  return {from_wire(pose.position()), from_wire(pose.rotation())};
}

TrackPoint from_stored(const rec::Point& point) {
  return {point.x(), point.y(), point.z()};
}

/// Of a Command or a Ship, as is `read_stick`.
ShipSpec read_spec(const auto& stored) {
  const fb::ShipSpec spec = or_zeros(stored.spec());
  return read_ship_fields(stored.ship_fields(),
                          {spec.radius(), spec.speed(), spec.turn_rate(), spec.health()});
}

Stick read_stick(const auto& stored) {
  return from_wire(or_zeros(stored.stick()), or_zeros(stored.stick_extra()));
}

ShipTraits read_traits(const rec::Traits* stored) {
  return stored == nullptr ? ShipTraits{}
                           : ShipTraits{std::string(text_of(stored->kind())), stored->lockable(),
                                        stored->solid(), stored->listed()};
}

command::SetProperty read_set_property(const rec::Command& stored) {
  Property property = stored.property() != nullptr ? read_property(*stored.property()) : Property{};
  return {property.ship, std::move(property.key), std::move(property.value),
          Audience{stored.audience()}};
}

command::Fire read_fire(const rec::Command& stored) {
  command::Fire fire{ShipId{stored.ship()}, stored.weapon(), Aim{stored.aim()},
                     ShipId{stored.other()}};
  fire.team = stored.shot_team();
  fire.muzzle = stored.muzzle();
  fire.target_missile = MissileId{stored.missile()};
  if (stored.origin() != nullptr) {
    fire.origin = from_stored(or_zeros(stored.origin()));
  }
  if (stored.other_targets() != nullptr) {
    for (const std::uint32_t target : *stored.other_targets()) {
      fire.other_targets.push_back(ShipId{target});
    }
  }
  return fire;
}

std::optional<Command> read_command(const rec::Command& stored) {
  const ShipId ship{stored.ship()};
  const std::string name(text_of(stored.name()));
  switch (stored.verb()) {
    case rec::Verb::AddShip:
      return command::AddShip{ship,
                              name,
                              stored.team(),
                              stored.is_player(),
                              read_spec(stored),
                              read_traits(stored.traits())};
    case rec::Verb::RemoveShip:
      return command::RemoveShip{ship};
    case rec::Verb::Spawn:
      return command::Spawn{ship, from_stored(or_zeros(stored.pose()))};
    case rec::Verb::Destroy:
      return command::Destroy{ship, ShipId{stored.other()}};
    case rec::Verb::Steer:
      return command::Steer{ship, read_stick(stored)};
    case rec::Verb::Move:
      return command::Move{ship, from_stored(or_zeros(stored.pose()))};
    case rec::Verb::SetHealth:
      return command::SetHealth{ship, stored.health()};
    case rec::Verb::SetScore:
      return command::SetScore{ship, stored.score()};
    case rec::Verb::SetTeam:
      return command::SetTeam{ship, stored.team()};
    case rec::Verb::DeclareWin:
      return command::DeclareWin{ship};
    case rec::Verb::Fire:
      return read_fire(stored);
    case rec::Verb::AnswerShot:
      return command::AnswerShot{read_fire(stored), ShotId{stored.shot()},
                                 Refusal{stored.refusal()}, name};
    case rec::Verb::LoseTarget:
      return command::LoseTarget{MissileId{stored.missile()}};
    case rec::Verb::ClearMissiles:
      return command::ClearMissiles{};
    case rec::Verb::RetargetMissile:
      return command::RetargetMissile{MissileId{stored.missile()}, ShipId{stored.other()}};
    case rec::Verb::Detonate:
      return command::Detonate{MissileId{stored.missile()}};
    case rec::Verb::DeclareDraw:
      return command::DeclareDraw{};
    case rec::Verb::SetProperty:
      return read_set_property(stored);
    case rec::Verb::SendMessage:
      return command::SendMessage{ship, name, std::string(text_of(stored.data()))};
    case rec::Verb::ReceiveMessage:
      return command::ReceiveMessage{ship, name, std::string(text_of(stored.data()))};
    case rec::Verb::Refit:
      return command::Refit{ship, read_spec(stored), stored.ship_class()};
  }
  return std::nullopt;
}

/// Leaves out any whose verb is unknown.
std::vector<Command> read_commands(
    const flatbuffers::Vector<flatbuffers::Offset<rec::Command>>* stored) {
  std::vector<Command> commands;
  for (std::uint32_t i = 0; stored != nullptr && i < stored->size(); ++i) {
    if (auto command = read_command(*stored->Get(i))) {
      commands.push_back(std::move(*command));
    }
  }
  return commands;
}

Ship read_ship(const rec::Ship& stored) {
  return {.entry = {.id = ShipId{stored.id()},
                    .name = std::string(text_of(stored.name())),
                    .team = stored.team(),
                    .is_player = stored.is_player(),
                    .radius = stored.radius(),
                    .full_health = stored.full_health(),
                    .health = stored.health(),
                    .score = stored.score(),
                    .alive = stored.alive(),
                    .traits = read_traits(stored.traits()),
                    .ship_class = stored.ship_class()},
          .spec = read_spec(stored),
          .life = stored.life(),
          .slot = Slot{stored.slot()},
          .pose = from_stored(or_zeros(stored.pose())),
          .point = from_stored(or_zeros(stored.point())),
          .step = from_stored(or_zeros(stored.step())),
          .stick = read_stick(stored),
          .born = Tick{stored.born()},
          .momentum = {from_wire(or_zeros(stored.velocity())), stored.boost()}};
}

/// Arena::restore judges whether the state is possible.
ArenaState read_keyframe(const rec::Keyframe& stored) {
  ArenaState state{.tick = Tick{stored.tick()}, .next_missile = MissileId{stored.next_missile()}};
  if (stored.ships() != nullptr) {
    for (const rec::Ship* ship : *stored.ships()) {
      state.ships.push_back(read_ship(*ship));
    }
  }
  if (stored.properties() != nullptr) {
    for (const rec::Command* property : *stored.properties()) {
      state.properties.push_back(read_set_property(*property));
    }
  }
  for_each_struct(stored.slots(), [&](const rec::Slot& slot) {
    state.slots_free_from.push_back(Tick{slot.free_from()});
  });
  for_each_struct(stored.missiles(), [&](const rec::Missile& missile) {
    state.missiles.push_back({MissileId{missile.id()}, Tick{missile.launched()},
                              ShipId{missile.owner()}, Slot{missile.target_slot()},
                              from_stored(missile.pose()), missile.weapon()});
  });

  const auto* teams = stored.missile_teams();
  for (std::uint32_t i = 0; teams != nullptr && i < teams->size() && i < state.missiles.size();
       ++i) {
    if (teams->Get(i) >= 0) {
      state.missiles[i].team = static_cast<TeamIndex>(teams->Get(i));
    }
  }
  auto missile = state.missiles.begin();
  for_each_struct(stored.missile_extras(), [&](const rec::MissileExtra& extra) {
    if (missile != state.missiles.end()) {
      missile->target_missile = MissileId{extra.target_missile()};
      missile->ancestor = MissileId{extra.ancestor()};
      missile++->speed = extra.speed();
    }
  });
  return state;
}

std::optional<RecordingHeader> read_header(const rec::Header& stored) {
  MessageReader reader;
  const fb::ServerMessage* message = reader.read_from_server(bytes_of(stored.welcome()));
  const fb::Welcome* body = message != nullptr ? message->body_as_Welcome() : nullptr;
  std::optional<Welcome> welcome = body != nullptr ? read_welcome(*body) : std::nullopt;
  if (!welcome) {
    return std::nullopt;
  }
  if (const fb::MeshName* name = body->room()->mesh()) {
    const Bytes packed = bytes_of(stored.mesh());
    const auto& mesh = welcome->room.level.mesh = unpack_mesh({packed.begin(), packed.end()});
    if (!mesh || mesh->hash != name->hash()) {
      return std::nullopt;
    }
  }
  RecordingHeader header{stored.motion_version(), std::move(welcome->room_name),
                         std::move(welcome->room), stored.missiles_per_room()};
  if (!welcome->mode.empty()) {
    header.mode = std::move(welcome->mode);
  }
  return header;
}

bool read_steps(const rec::Chunk& stored, Chunk& chunk) {
  std::uint64_t commands = 0;
  for_each_struct(stored.steps(), [&](const rec::Step& step) {
    chunk.steps.push_back({step.commands(), step.digest()});
    commands += step.commands();
  });

  bool whole = true;
  for_each_struct(stored.checksums(), [&](const rec::Checksum& checksum) {
    const std::uint64_t step =
        static_cast<std::uint64_t>(checksum.tick()) - static_cast<std::uint64_t>(chunk.first_tick);
    whole = whole && step < chunk.steps.size();
    if (whole) {
      chunk.steps[step].checksum = checksum.value();
    }
  });

  chunk.commands = read_commands(stored.commands());
  return whole && commands == chunk.commands.size();
}

}  // namespace

std::optional<Chunk> decode_chunk(std::span<const std::uint8_t> bytes, HeaderUse header) {
  constexpr flatbuffers::uoffset_t kMostDepth = 8;
  const auto most_tables = static_cast<flatbuffers::uoffset_t>(bytes.size() / 8);
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), kMostDepth, most_tables);
  if (!rec::VerifyChunkBuffer(verifier)) {
    return std::nullopt;
  }
  const rec::Chunk& stored = *rec::GetChunk(bytes.data());

  Chunk chunk{.first_tick = Tick{stored.first_tick()},
              .has_keyframe = stored.keyframe() != nullptr,
              .last = stored.last(),
              .opening_commands = read_commands(stored.opening_commands())};
  if (stored.header() != nullptr && header == HeaderUse::read) {
    chunk.header = read_header(*stored.header());
  }
  if (chunk.has_keyframe) {
    chunk.keyframe = read_keyframe(*stored.keyframe());
  }
  return read_steps(stored, chunk) ? std::optional(std::move(chunk)) : std::nullopt;
}

}  // namespace homing
