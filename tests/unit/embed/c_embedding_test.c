/* A game in C that traps floating-point errors and rounds upward. It uses every call of embed.h. */

#include <homing/embed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../end-to-end/bindings/c_float_mode.h"

#define CHECK(holds) check(holds, #holds, __LINE__)

enum { kTank = 1, kEnemy = 2, kPeer = 77 };

typedef struct Game {
  homing_embedded_room* room;
  homing_embedded_client* client;
  int64_t tick;
  int packets, sweeps, shots_asked, hits, hits_drawn, blocked, shots_ended;
} Game;

static void check(int holds, const char* text, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: %s (%s)\n", line, text, homing_embedded_error());
    exit(1);
  }
}

/* A floor 5 m down. */
static void sweep(void* context, homing_sweep* sweeps, size_t count) {
  Game* game = context;
  CHECK(has_hosts_mode());
  for (homing_sweep* line = sweeps; line < sweeps + count; ++line, ++game->sweeps) {
    if (line->from.y > -5 && line->to.y <= -5) {
      line->share = (line->from.y + 5) / (line->from.y - line->to.y);
    }
  }
}

static int allow_shot(void* context, const homing_fire_order* order) {
  ((Game*)context)->shots_asked++;
  return order->ship == kTank && order->target == kEnemy;
}

static double now_of(const Game* game) {
  return (double)game->tick / 60;
}

static void run_server(Game* game) {
  const homing_target tank = {.id = kTank, .radius = 1};
  const homing_target enemy = {.id = kEnemy, .position = {0, 0, 30}, .radius = 1};
  CHECK(homing_embedded_room_place(game->room, &tank, sizeof tank) == 0);
  CHECK(homing_embedded_room_place(game->room, &enemy, sizeof enemy) == 0);
  CHECK(homing_embedded_room_tick(game->room, now_of(game)) == game->tick + 1);
  game->tick++;

  homing_hit hit;
  if (homing_embedded_room_list(game->room, HOMING_LIST_HITS, &hit, 1, sizeof hit) == 1) {
    game->hits += hit.ship == kEnemy && hit.by == kTank && hit.direct && hit.strength == 1;
  }
  homing_event event;
  if (homing_embedded_room_list(game->room, HOMING_LIST_EVENTS, &event, 1, sizeof event) == 1) {
    game->blocked += event.type == HOMING_EVENT_BLOCKED;
  }
  homing_packet packet;
  while (homing_embedded_room_take_packet(game->room, now_of(game), &packet, sizeof packet) == 1) {
    CHECK(packet.peer == kPeer && packet.size <= HOMING_MAX_PACKET_BYTES);
    if (++game->packets % 7 != 0) {
      homing_embedded_client_receive(game->client, packet.bytes, packet.size, now_of(game));
    }
  }
}

static void run_client(Game* game) {
  homing_embedded_client* client = game->client;
  const homing_frame_moment moment = {.tick = (double)game->tick - 9, .has_own = 1};
  CHECK(homing_embedded_client_sample(client, now_of(game), &moment, sizeof moment) == 0);
  homing_event event;
  if (homing_embedded_client_list(client, HOMING_LIST_EVENTS, &event, 1, sizeof event) == 1) {
    game->hits_drawn += event.type == HOMING_EVENT_HIT;
  }
  homing_shot_news news;
  if (homing_embedded_client_list(client, HOMING_LIST_SHOTS, &news, 1, sizeof news) == 1) {
    game->shots_ended += news.kind == HOMING_SHOT_ENDED;
  }
  homing_packet packet;
  while (homing_embedded_client_take_packet(client, now_of(game), &packet, sizeof packet) == 1) {
    homing_embedded_room_receive(game->room, kPeer, packet.bytes, packet.size, now_of(game));
  }
}

static void run(Game* game, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    run_server(game);
    run_client(game);
    CHECK(has_hosts_mode());
  }
}

static size_t length_of(const Game* game, uint32_t list) {
  return homing_embedded_client_list(game->client, list, NULL, 0, 0);
}

static void start(Game* game) {
  homing_weapon weapon;
  CHECK(homing_default_weapon(&weapon, sizeof weapon) == 0);
  weapon.speed = 30;
  weapon.magazine = 5;
  const homing_box box = {.centre = {0, 20, 0}, .size = {4, 4, 4}};
  const homing_embedded_room_options options = {.first_tick = 1001,
                                                .weapons = &weapon,
                                                .weapon_count = 1,
                                                .weapon_size = sizeof weapon,
                                                .boxes = &box,
                                                .box_count = 1,
                                                .box_size = sizeof box,
                                                .sweep = sweep,
                                                .allow_shot = allow_shot,
                                                .context = game};
  game->tick = 1000;
  game->room = homing_embedded_room_create(&options, sizeof options);
  const homing_embedded_client_options client_options = {.sweep = sweep, .context = game};
  game->client = homing_embedded_client_create(&client_options, sizeof client_options);
  CHECK(game->room != NULL && game->client != NULL);
  CHECK(homing_embedded_room_add_peer(game->room, kPeer, kTank) == 0);
  run(game, 90);

  homing_status status;
  CHECK(homing_embedded_client_status(game->client, &status, sizeof status) == 0);
  CHECK(status.state == HOMING_STATE_PLAYING && status.ship == kTank);
  CHECK(status.tick == game->tick - 9);
  CHECK(homing_embedded_client_list(game->client, HOMING_LIST_WEAPONS, &weapon, 1, sizeof weapon));
  CHECK(weapon.speed == 30 && strcmp(weapon.name, "seeker") == 0);
  CHECK(length_of(game, HOMING_LIST_TARGETS) == 2);
}

static void fire_from_the_client(Game* game) {
  const uint32_t enemy = kEnemy;
  const homing_fire_order order = {.aim = {1, 0, 1}, .target = kEnemy};
  CHECK(homing_embedded_client_lock(game->client, 0, &enemy, 1) == 0);
  CHECK(homing_embedded_client_fire(game->client, now_of(game), &order, sizeof order) == 1);
  run(game, 1);
  CHECK(length_of(game, HOMING_LIST_MISSILES) == 1 && length_of(game, HOMING_LIST_LOCKS) == 1);
  run(game, 150);
  CHECK(game->shots_asked == 1 && game->hits == 1);
  CHECK(game->hits_drawn == 1 && game->shots_ended == 1);

  homing_magazine magazine;
  homing_embedded_client_list(game->client, HOMING_LIST_AMMUNITION, &magazine, 1, sizeof magazine);
  CHECK(magazine.shots == 4);
}

static void launch_from_the_server(Game* game) {
  for (float up = -1; up <= 1; ++up) { /* NOLINT: whole numbers are exact */
    const homing_fire_order order = {.ship = kTank, .aim = {up == 0, up, 0}};
    CHECK(homing_embedded_room_launch(game->room, &order, sizeof order) == 0);
  }
  run(game, 60);
  CHECK(game->blocked == 2 && game->sweeps > 0);

  homing_missile truth, drawn;
  CHECK(homing_embedded_room_list(game->room, HOMING_LIST_MISSILES, &truth, 1, sizeof truth) == 1);
  run(game, 9);
  homing_embedded_client_list(game->client, HOMING_LIST_MISSILES, &drawn, 1, sizeof drawn);
  CHECK(truth.position.x == drawn.position.x && truth.position.x > 20);
  CHECK(homing_embedded_room_detonate(game->room, truth.id) == 0);
  run(game, 30);
  CHECK(length_of(game, HOMING_LIST_MISSILES) == 0);
}

static int says(const char* words) {
  return strstr(homing_embedded_error(), words) != NULL;
}

static void make_mistakes(const Game* game) {
  CHECK(homing_embedded_room_tick(NULL, 0) == 0 && says("room is null"));
  CHECK(homing_embedded_room_place(game->room, NULL, 0) == -1 && says("target is null"));
  CHECK(homing_embedded_room_list(game->room, 99, NULL, 0, 0) == 0 && says("no such list"));

  const homing_weapon zeros = {0};
  struct {
    homing_embedded_room_options known;
    int newer;
  } options = {{.weapons = &zeros, .weapon_count = 1}, 0};
  CHECK(!homing_embedded_room_create(&options.known, sizeof options) && says("weapon_size"));
  options.known.weapon_size = sizeof zeros;
  CHECK(!homing_embedded_room_create(&options.known, sizeof options) && says("weapons[0].speed"));
  options.newer = 1;
  CHECK(!homing_embedded_room_create(&options.known, sizeof options) && says("lacks"));
  homing_embedded_room_destroy(homing_embedded_room_create(NULL, 0));
}

int main(void) {
  Game game = {0};
  set_hosts_mode();

  start(&game);
  fire_from_the_client(&game);
  launch_from_the_server(&game);
  make_mistakes(&game);
  CHECK(homing_embedded_room_remove_peer(game.room, kPeer) == 0);
  homing_embedded_room_destroy(game.room);
  homing_embedded_client_destroy(game.client);
  CHECK(has_hosts_mode());
  return 0;
}
