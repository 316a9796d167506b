// A tank game with its own movement, physics and netcode. It takes only its missiles from homing.
// The arrows drive and Space fires. Until you drive, your tank plays by itself.

#include <SDL.h>
#include <enet/enet.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <homing/embed.hpp>
#include <map>

namespace {

using homing::ShipId;

constexpr int kTickRate = 60;
constexpr float kField = 60;  // From the centre to an edge.
constexpr float kTankRadius = 2;
constexpr float kPillarRadius = 5;
constexpr std::array<glm::vec3, 3> kPillars{{{-25, 0, 10}, {20, 0, 25}, {10, 0, -25}}};
constexpr std::uint32_t kRobots = 3;

enum Channel : std::uint8_t { game_channel, missile_channel, channels };

struct Tank {
  ShipId id = ShipId::none;
  glm::ivec2 stick{0};  // Turn and drive.
  glm::vec3 position{0};
  float heading = 0;
  float health = 0;
  std::uint32_t life = 0;

  [[nodiscard]] homing::Pose pose() const { return {position, glm::vec3(0, heading, 0)}; }
  [[nodiscard]] glm::vec3 nose() const { return {std::sin(heading), 0, std::cos(heading)}; }
};

/// The game's own snapshot. A real game would not send its memory as it is.
struct Field {
  std::int64_t tick = 0;
  std::array<Tank, 16> tanks;  ///< A free place has no id.

  Tank& operator[](ShipId id) { return tanks[(static_cast<std::size_t>(id) - 1) % tanks.size()]; }
};

double seconds() {
  return static_cast<double>(SDL_GetTicks64()) / 1000;
}

void send(ENetPeer* peer, Channel channel, const void* bytes, std::size_t size) {
  ENetPacket* packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);
  if (enet_peer_send(peer, channel, packet) != 0) {
    enet_packet_destroy(packet);
  }
}

/// The game's physics, which homing asks about every missile's step and every line of sight.
void sweep_pillars(std::span<homing::Sweep> sweeps) {
  for (homing::Sweep& sweep : sweeps) {
    for (const glm::vec3 pillar : kPillars) {
      const glm::vec3 start = (sweep.from - pillar) * glm::vec3(1, 0, 1);
      const glm::vec3 way = (sweep.to - sweep.from) * glm::vec3(1, 0, 1);
      const float outside = glm::dot(start, start) - kPillarRadius * kPillarRadius;
      const float closing = -glm::dot(start, way);
      const float square = closing * closing - glm::dot(way, way) * outside;
      if (closing > 0 && square >= 0) {
        const float share = std::max(outside / (closing + std::sqrt(square)), 0.0F);
        sweep.share = sweep.share < 0 ? share : std::min(sweep.share, share);
      }
    }
  }
}

void drive(Tank& tank) {
  if (tank.health <= 0) {
    tank.health = 100;
    tank.heading = static_cast<float>(tank.id) * 2 + static_cast<float>(++tank.life);
    tank.position = tank.nose() * -45.0F;
  }
  const glm::vec2 stick = glm::vec2(glm::clamp(tank.stick, -1, 1)) / float{kTickRate};
  tank.heading += stick.x;
  tank.position = glm::clamp(tank.position + tank.nose() * stick.y * 12.0F, -kField, kField);
  for (const glm::vec3 pillar : kPillars) {
    const glm::vec3 away = tank.position - pillar;
    tank.position += away * std::max((kPillarRadius + kTankRadius) / glm::length(away) - 1, 0.0F);
  }
}

/// Along the barrel, at the nearest other tank.
homing::FireOrder shot_of(const Tank& tank, const Field& field) {
  const Tank& nearest = *std::ranges::min_element(field.tanks, {}, [&](const Tank& other) {
    const bool is_enemy = other.id != tank.id && other.id != ShipId::none;
    return is_enemy ? glm::distance(tank.position, other.position) : 1e9F;
  });
  return {.ship = tank.id, .aim = tank.nose(), .target = nearest.id};
}

void receive(const ENetEvent& event, homing::EmbeddedRoom& room, Field& field) {
  const homing::PeerId peer{event.peer->incomingPeerID};
  const ShipId id{1 + kRobots + event.peer->incomingPeerID};
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    field[id] = {id};
    room.add_peer(peer, id);
  } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
    field[id] = {};
    room.remove_peer(peer);
  } else if (event.channelID == missile_channel) {
    room.receive(peer, {event.packet->data, event.packet->dataLength}, seconds());
  } else if (event.packet->dataLength == sizeof(Tank::stick)) {
    std::memcpy(&field[id].stick, event.packet->data, sizeof(Tank::stick));
  }
  enet_packet_destroy(event.packet);
}

void play_tick(homing::EmbeddedRoom& room, Field& field) {
  for (Tank& tank : field.tanks) {
    if (tank.id != ShipId::none) {
      drive(tank);
      room.place({.id = tank.id, .pose = tank.pose(), .radius = kTankRadius, .life = tank.life});
    }
  }
  if (++field.tick % kTickRate == 0) {
    room.launch(shot_of(field.tanks[field.tick / kTickRate % kRobots], field));
  }
  for (const homing::Impact& hit : room.tick(seconds()).hits) {
    field[hit.ship].health -= 4;
  }
}

int serve(ENetHost* host) {
  homing::WeaponSpec swarm{.law = homing::Law::pursuit, .speed = 30, .salvo = 8, .spread = 40};
  swarm.lock_range = 200;
  swarm.lock_angle = 180;
  homing::EmbeddedRoom room({.tick_rate = kTickRate, .weapons = {swarm}, .sweep = sweep_pillars});
  Field field;
  for (std::uint32_t robot = 1; robot <= kRobots; ++robot) {
    field[ShipId{robot}] = {.id = ShipId{robot}, .stick = {1, 1}};
  }
  std::fprintf(stderr, "listening on port %d\n", host->address.port);

  for (double due = seconds();; due += 1.0 / kTickRate) {
    for (ENetEvent event; enet_host_service(host, &event, 1) > 0 || seconds() < due;) {
      if (event.type != ENET_EVENT_TYPE_NONE) {
        receive(event, room, field);
      }
    }
    play_tick(room, field);
    for (const auto& [peer, bytes] : room.take_packets(seconds())) {
      send(host->peers + static_cast<int>(peer), missile_channel, bytes.data(), bytes.size());
    }
    for (std::size_t peer = 0; field.tick % 3 == 0 && peer < host->peerCount; ++peer) {
      send(host->peers + peer, game_channel, &field, sizeof field);
    }
  }
}

/// The field at `tick`, between the two snapshots around it. Forgets older ones.
Field interpolate(std::map<double, Field>& snapshots, double tick) {
  while (snapshots.size() > 2 && std::next(snapshots.begin())->first <= tick) {
    snapshots.erase(snapshots.begin());
  }
  auto [start, field] = *snapshots.begin();
  auto [end, next] = *std::next(snapshots.begin());
  const double share = std::clamp((tick - start) / (end - start), 0.0, 1.0);
  for (Tank& tank : field.tanks) {
    const Tank& later = next[tank.id].life == tank.life ? next[tank.id] : tank;
    tank.position = glm::mix(tank.position, later.position, share);
    tank.heading = glm::mix(tank.heading, later.heading, share);
  }
  return field;
}

void draw(SDL_Renderer* screen, const Field& field, const homing::World& world, ShipId own) {
  const auto square = [screen](glm::vec3 centre, float radius, Uint32 rgb) {
    const glm::vec2 corner = (glm::vec2(centre.x, -centre.z) + kField - radius) * 6.0F;
    const SDL_FRect area{corner.x, corner.y, radius * 12, radius * 12};
    SDL_SetRenderDrawColor(screen, rgb >> 16U, rgb >> 8U, rgb, SDL_ALPHA_OPAQUE);
    SDL_RenderFillRectF(screen, &area);
  };
  square(glm::vec3(0), kField, 0x1E281E);
  for (const glm::vec3 pillar : kPillars) {
    square(pillar, kPillarRadius * 0.85F, 0x707070);
  }
  for (const Tank& tank : field.tanks) {
    if (tank.id != ShipId::none) {
      square(tank.position, kTankRadius, tank.id == own ? 0x50A0FF : 0xE05040);
      square(tank.position + tank.nose() * 3.0F, 0.6F, 0xFFFFFF);
    }
  }
  for (const homing::MissileView& missile : world.missiles) {
    if (missile.opacity > 0) {
      square(missile.pose.position, 0.35F, 0xFFE060);
    }
  }
  SDL_RenderPresent(screen);
}

int join(ENetHost* host, ENetPeer* server, double leave_at) {
  SDL_Renderer* screen = SDL_CreateRenderer(SDL_CreateWindow("tanks", 0, 0, 720, 720, 0), -1, 0);
  homing::EmbeddedClient client({.sweep = sweep_pillars});
  std::map<double, Field> snapshots;
  double clock_offset = 0;  // From our clock to the server's, in ticks.
  double next_shot = 0;
  bool plays_itself = true;
  int hits = 0;

  for (double now = 0; (now = seconds()) < leave_at && !SDL_QuitRequested(); SDL_Delay(10)) {
    for (ENetEvent got; enet_host_service(host, &got, 0) > 0; enet_packet_destroy(got.packet)) {
      if (got.type != ENET_EVENT_TYPE_RECEIVE) {
        leave_at = got.type == ENET_EVENT_TYPE_DISCONNECT ? now : leave_at;
      } else if (got.channelID == missile_channel) {
        client.receive({got.packet->data, got.packet->dataLength}, now);
      } else if (Field field; got.packet->dataLength == sizeof field) {
        std::memcpy(&field, got.packet->data, sizeof field);
        const auto tick = static_cast<double>(field.tick);
        clock_offset += (tick - now * kTickRate - clock_offset) * (snapshots.empty() ? 1 : 0.05);
        snapshots[tick] = field;
      }
    }
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const glm::ivec2 pressed(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT],
                             keys[SDL_SCANCODE_UP] - keys[SDL_SCANCODE_DOWN]);
    plays_itself = plays_itself && pressed == glm::ivec2(0);
    const glm::ivec2 stick = plays_itself ? glm::ivec2(-1, 1) : pressed;
    send(server, game_channel, &stick, sizeof stick);

    if (const ShipId own = client.status().ship; snapshots.size() >= 2) {
      // Tanks are drawn 100 ms in the past, and so missiles are asked for at that same tick.
      const double tick = (now - 0.1) * kTickRate + clock_offset;
      Field field = interpolate(snapshots, tick);
      if (now >= next_shot && (plays_itself || keys[SDL_SCANCODE_SPACE] != 0)) {
        client.fire(shot_of(field[own], field), now);
        next_shot = now + 0.6;
      }
      const homing::World& world = client.sample(now, {tick, homing::OwnTarget{field[own].pose()}});
      draw(screen, field, world, own);
      for (const homing::Event& event : world.events) {
        hits += event.type == homing::EventType::hit && event.by == own ? 1 : 0;
      }
    }
    for (const homing::Packet& packet : client.take_packets(now)) {
      send(server, missile_channel, packet.bytes.data(), packet.bytes.size());
    }
  }
  enet_peer_disconnect_now(server, 0);
  std::printf(snapshots.empty() ? "no server answered\n" : "%d of your missiles hit\n", hits);
  return snapshots.empty() ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view role = argc >= 4 ? argv[1] : "";
  ENetAddress address{.port = static_cast<enet_uint16>(argc >= 4 ? SDL_atoi(argv[3]) : 0)};
  if ((role != "serve" && role != "join") || enet_initialize() != 0 ||
      enet_address_set_host(&address, argv[2]) != 0) {
    std::fputs("usage: tanks serve ADDRESS PORT, or tanks join ADDRESS PORT [SECONDS]\n", stderr);
    return 2;
  }
  const std::size_t players = Field().tanks.size() - kRobots;
  ENetHost* host = enet_host_create(role == "serve" ? &address : nullptr, players, channels, 0, 0);
  if (host == nullptr) {
    std::perror("tanks");
    return 1;
  }
  return role == "serve" ? serve(host)
                         : join(host, enet_host_connect(host, &address, channels, 0),
                                seconds() + (argc > 4 ? SDL_atof(argv[4]) : 1e9));
}
