/* Run with the address of a server that has firing_range.toml. */

#include <string.h>

#include "c_checks.h"

enum { kCapacity = 16 };

static void mistakes_are_errors_with_reasons(void) {
  const homing_options options = {.server = "127.0.0.1:port"};
  CHECK(homing_connect(&options, sizeof options) == NULL);
  CHECK(strstr(homing_last_error(), "port") != NULL);

  CHECK(homing_poll(NULL, 0) == -1);
  CHECK(strcmp(homing_last_error(), "client is null") == 0);
  CHECK(homing_missiles(NULL, NULL, 0, 0) == 0);
  homing_close(NULL);
}

static void options_may_be_older_or_newer(const char* server) {
  const homing_options older = {.server = server, .spectate = 1, .transport = 99};
  CHECK(homing_connect(&older, sizeof older) == NULL);
  homing_client* client = homing_connect(&older, offsetof(homing_options, transport));
  CHECK(client != NULL);
  homing_close(client);

  struct {
    homing_options options;
    char later_options[1024]; /* So that this binary still passes with later libraries. */
    uint64_t unknown;
  } newer = {.options = {.server = server, .spectate = 1}, .unknown = 1};
  CHECK(homing_connect(&newer.options, sizeof newer) == NULL);
  newer.unknown = 0;
  newer.options.reserved = 1;
  CHECK(homing_connect(&newer.options, sizeof newer) == NULL);
  newer.options.reserved = 0;
  client = homing_connect(&newer.options, sizeof newer);
  CHECK(client != NULL);
  homing_close(client);
}

static void the_room_is_described(const homing_client* client) {
  homing_room room;
  CHECK(homing_get_room(client, &room, sizeof room) == 0);
  CHECK(strcmp(room.name, "default") == 0 && room.tick_rate == 60 && room.size == 50);

  homing_weapon weapon;
  CHECK(homing_weapons(client, &weapon, 1, sizeof weapon) == 2);
  CHECK(strcmp(weapon.name, "dart") == 0 && weapon.speed == 12);

  homing_sphere sphere;
  homing_box box;
  CHECK(homing_spheres(client, &sphere, 1, sizeof sphere) == 1 && sphere.radius == 2);
  CHECK(homing_boxes(client, &box, 1, sizeof box) == 1 && box.size.z == 3 && box.rotation.w == 1);

  homing_roster_entry roster[2];
  CHECK(homing_roster(client, roster, 2, sizeof roster[0]) == 2);
  CHECK(strcmp(roster[1].name, "Зоя") == 0 && roster[1].is_player && !roster[0].is_player);
}

static void lists_fit_the_callers_structs(const homing_client* client) {
  homing_ship ships[2];
  CHECK(homing_ships(client, ships, 2, sizeof ships[0]) == 2);

  uint32_t ids[3] = {0, 0, 77};
  homing_ships(client, (homing_ship*)ids, 2, sizeof ids[0]);
  CHECK(ids[0] == ships[0].id && ids[1] == ships[1].id && ids[2] == 77);

  struct {
    homing_ship ship;
    uint32_t unknown;
  } newer[2] = {{.unknown = 77}, {.unknown = 77}};
  CHECK(homing_ships(client, &newer[0].ship, 1, sizeof newer[0]) == 2);
  CHECK(newer[0].ship.id == ships[0].id && newer[0].unknown == 0 && newer[1].unknown == 77);
}

static void a_shot_is_seen_to_fly_and_hit(homing_client* client, uint32_t own) {
  homing_ship drone;
  homing_ships(client, &drone, 1, sizeof drone);
  const homing_vec3 aim = {0, 0, 1};
  const uint64_t refused = homing_fire(client, 9, &aim, drone.id);
  const uint64_t shot = homing_fire(client, 0, &aim, drone.id);
  CHECK(refused != 0 && shot != 0);

  int was_refused = 0, flew = 0, hit = 0, ended = 0;
  while (!was_refused || !hit || !ended) {
    next_frame(client);
    homing_missile missile;
    if (homing_missiles(client, &missile, 1, sizeof missile) == 1) {
      flew |= missile.shot == shot && missile.owner == own && missile.target == drone.id;
    }

    homing_event events[kCapacity] = {{0}};
    homing_shot_news news[kCapacity] = {{0}};
    homing_events(client, events, kCapacity, sizeof events[0]);
    homing_shots(client, news, kCapacity, sizeof news[0]);
    for (int i = 0; i < kCapacity; ++i) {
      hit |=
          events[i].type == HOMING_EVENT_HIT && events[i].by == own && events[i].ship == drone.id;
      was_refused |= news[i].shot == refused && news[i].refusal == HOMING_REFUSAL_UNKNOWN_WEAPON;
      ended |= news[i].shot == shot && news[i].kind == HOMING_SHOT_ENDED && news[i].hits == 1;
    }
  }
  CHECK(flew);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  mistakes_are_errors_with_reasons();
  options_may_be_older_or_newer(argv[1]);

  const homing_options options = {.server = argv[1], .name = "Зоя"};
  homing_client* client = homing_connect(&options, sizeof options);
  CHECK(client != NULL);
  uint32_t own = 0;
  while (homing_ships(client, NULL, 0, 0) < 2 || homing_roster(client, NULL, 0, 0) < 2) {
    own = next_frame(client).ship;
  }

  the_room_is_described(client);
  lists_fit_the_callers_structs(client);
  a_shot_is_seen_to_fly_and_hit(client, own);
  homing_close(client);
  return 0;
}
