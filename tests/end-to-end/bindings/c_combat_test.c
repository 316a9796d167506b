/* Run with the address of a server that has the settings in combat.toml. */

#include <string.h>

#include "c_checks.h"

enum { kLancer, kMine, kGuard };
enum { kJet = 1, kMech };
enum { kCapacity = 16 };

static homing_client* jet;
static homing_client* mech;

static void both_step(void) {
  next_frame(jet);
  next_frame(mech);
}

static int is_near(const float* floats, size_t stride, float x, float y, float z) {
  const float dx = floats[0] - x, dy = floats[stride] - y, dz = floats[2 * stride] - z;
  return dx * dx + dy * dy + dz * dz < 1e-4F;
}

static homing_roster_entry entry_of(uint32_t ship) {
  homing_roster_entry roster[2];
  CHECK(homing_roster(jet, roster, 2, sizeof roster[0]) == 2);
  return roster[roster[1].id == ship];
}

static void await_event(homing_client* client, uint32_t type) {
  for (int seen = 0; !seen;) {
    both_step();
    homing_event events[kCapacity] = {{0}};
    homing_events(client, events, kCapacity, sizeof events[0]);
    for (int i = 0; i < kCapacity; ++i) {
      seen |= events[i].type == type;
    }
  }
}

static const char* refusal_of(uint32_t weapon, uint32_t target) {
  const uint64_t shot = homing_fire(jet, weapon, &(homing_vec3){0, 0, 1}, target);
  for (;;) {
    both_step();
    homing_shot_news news[kCapacity] = {{0}};
    homing_shots(jet, news, kCapacity, sizeof news[0]);
    for (int i = 0; i < kCapacity; ++i) {
      if (news[i].shot == shot) {
        return homing_refusal_name(news[i].refusal);
      }
    }
  }
}

static void weapons_and_classes_have_every_field(void) {
  homing_weapon weapons[3];
  CHECK(homing_weapons(jet, weapons, 3, sizeof weapons[0]) == 3);
  CHECK(weapons[kLancer].law == HOMING_LAW_LEAD && weapons[kLancer].magazine == 2);
  CHECK(weapons[kLancer].muzzles.count == 2 && weapons[kLancer].muzzles.items[1].x == 1);
  CHECK(weapons[kMine].aim_offset.y == 2 && strcmp(weapons[kMine].next.weapon, "guard") == 0);
  CHECK(weapons[kGuard].intercepts && !weapons[kMine].intercepts);

  homing_class classes[2];
  homing_team teams[2];
  homing_ship_spec spec;
  CHECK(homing_classes(jet, classes, 2, sizeof classes[0]) == 2);
  CHECK(strcmp(classes[1].name, "mech") == 0);
  CHECK(classes[1].weapon_count == 1 && classes[1].weapons[0] == kGuard);
  CHECK(homing_teams(jet, teams, 2, sizeof teams[0]) == 2 && strcmp(teams[1].name, "blue") == 0);
  CHECK(homing_get_ship_spec(jet, kMech, &spec, sizeof spec) == 0 && spec.radius == 1);
  CHECK(homing_get_ship_spec(jet, 0, &spec, sizeof spec) == 0 && spec.strafe_speed == 0);
  CHECK(homing_get_ship_spec(jet, HOMING_OWN_SHIP, &spec, sizeof spec) == 0 &&
        spec.strafe_speed == 3);
}

static void mistakes_are_errors(void) {
  homing_ship_spec spec;
  CHECK(homing_get_ship_spec(jet, 3, &spec, sizeof spec) == -1);
  CHECK(homing_choose_class(jet, 257) == -1 && strstr(homing_last_error(), "no such class"));
  CHECK(homing_choose_class(jet, 0) == -1 && homing_choose_class(NULL, 1) == -1);
  CHECK(homing_lock(jet, 256, NULL, 0) == -1 && homing_lock(jet, 0, NULL, 1) == -1);
  CHECK(homing_set_controls(jet, &(homing_controls){.buttons = 1 << 16}, sizeof(homing_controls)) ==
        -1);
  CHECK(homing_missile_transforms(jet, 3, 0, NULL, 0) == 0 &&
        strstr(homing_last_error(), "layout"));
}

/* A mine barely moves, so it keeps the pose that it was fired in. */
static uint64_t transforms_suit_each_engine(void) {
  CHECK(homing_fire(jet, kMine, &(homing_vec3){0.6F, 0, 0.8F}, 0) != 0);
  homing_missile mine;
  while (homing_missiles(mech, &mine, 1, sizeof mine) == 0 || mine.position.x < 0.007F) {
    both_step();
  }
  const homing_vec3 at = mine.position;
  CHECK(mine.launched > 0 && homing_missile_transforms(mech, 0, kLancer, NULL, 1) == 0);

  float m[17] = {[16] = 77};
  CHECK(homing_missile_transforms(mech, HOMING_LAYOUT_UNITY, kMine, m + 16, 0) == 1);
  CHECK(homing_missile_transforms(mech, HOMING_LAYOUT_UNITY, kMine, m, 1) == 1);
  CHECK(is_near(m, 1, 0.8F, 0, -0.6F) && is_near(m + 4, 1, 0, 1, 0) &&
        is_near(m + 8, 1, 0.6F, 0, 0.8F));
  CHECK(m[12] == at.x && m[14] == at.z && m[3] == 0 && m[15] == 1 && m[16] == 77);

  homing_missile_transforms(mech, HOMING_LAYOUT_THREE, HOMING_ALL_WEAPONS, m, 1);
  CHECK(is_near(m, 1, 0.8F, 0, 0.6F) && is_near(m + 4, 1, 0, 1, 0) &&
        is_near(m + 8, 1, -0.6F, 0, 0.8F));
  CHECK(m[12] == -at.x && m[14] == at.z && m[15] == 1);

  m[12] = 77;
  homing_missile_transforms(mech, HOMING_LAYOUT_GODOT, HOMING_ALL_WEAPONS, m, 1);
  CHECK(is_near(m, 4, -0.8F, 0, -0.6F) && is_near(m + 1, 4, 0, 1, 0) &&
        is_near(m + 2, 4, 0.6F, 0, -0.8F));
  CHECK(m[3] == -at.x && m[11] == at.z && m[12] == 77);
  return mine.id;
}

static void a_missile_is_shot_down(uint64_t mine) {
  CHECK(homing_fire_at_missile(mech, kGuard, &(homing_vec3){0, 0, -1}, mine) != 0);
  homing_missile missiles[2];
  while (homing_missiles(mech, missiles, 2, sizeof missiles[0]) < 2) {
    both_step();
  }
  CHECK(missiles[1].target_missile == mine);
  await_event(mech, HOMING_EVENT_INTERCEPTED);
}

static void a_lock_takes_time_and_warns_its_target(uint32_t own, uint32_t foe) {
  CHECK(strcmp(refusal_of(kGuard, 0), "not_carried") == 0);
  CHECK(strcmp(refusal_of(kLancer, foe), "no_lock") == 0);
  CHECK(homing_lock(jet, kLancer, &foe, 1) == 0);
  homing_lock_progress lock = {0}, warning = {0};
  while (lock.progress < 1 || warning.progress < 1) {
    both_step();
    homing_locks(jet, &lock, 1, sizeof lock);
    homing_warnings(mech, &warning, 1, sizeof warning);
  }
  CHECK(lock.ship == foe && warning.ship == own && warning.weapon == kLancer);
}

static void a_kill_spends_a_shot_and_lets_the_foe_change_class(uint32_t foe) {
  CHECK(entry_of(foe).ship_class == kMech);
  CHECK(strcmp(refusal_of(kLancer, foe), "none") == 0);
  homing_magazine magazines[3];
  CHECK(homing_ammunition(jet, magazines, 3, sizeof magazines[0]) == 3);
  CHECK(magazines[kLancer].shots == 1 && magazines[kMine].shots == -1);
  await_event(mech, HOMING_EVENT_DESTROYED);
  CHECK(homing_choose_class(mech, kJet) == 0);
  while (entry_of(foe).ship_class != kJet) {
    both_step();
  }
}

static void the_jet_strafes_and_boosts(void) {
  const homing_controls controls = {.strafe_right = -1, .buttons = HOMING_BUTTON_BOOST};
  CHECK(homing_set_controls(jet, &controls, sizeof controls) == 0);
  homing_ship own = {0};
  homing_cockpit cockpit = {0};
  while (own.position.x > -0.2F || cockpit.boost_seconds == 0) {
    both_step();
    homing_ships(jet, &own, 1, sizeof own);
    CHECK(homing_get_cockpit(jet, &cockpit, sizeof cockpit) == 0);
  }
}

static void a_dropped_client_resumes(void) {
  homing_stats stats = {0};
  CHECK(homing_drop(jet, 10) == 0);
  while (stats.resumes == 0 || stats.checksums == 0) {
    both_step();
    CHECK(homing_get_stats(jet, &stats, sizeof stats) == 0);
  }
  CHECK(stats.snapshots > 0 && stats.checksum_failures == 0);
}

static homing_client* join(const char* server, const char* team, const char* ship_class) {
  const homing_options options = {.server = server, .team = team, .ship_class = ship_class};
  homing_client* client = homing_connect(&options, sizeof options);
  while (homing_ships(client, NULL, 0, 0) == 0) {
    next_frame(client);
  }
  return client;
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  jet = join(argv[1], "red", NULL);
  mech = join(argv[1], "blue", "mech");
  while (homing_ships(jet, NULL, 0, 0) < 2 || homing_ships(mech, NULL, 0, 0) < 2) {
    both_step();
  }
  const uint32_t own = next_frame(jet).ship;
  const uint32_t foe = next_frame(mech).ship;

  weapons_and_classes_have_every_field();
  mistakes_are_errors();
  CHECK(strcmp(homing_event_name(HOMING_EVENT_DECOYED), "decoyed") == 0);
  CHECK(strncmp(homing_version(), "1.", 2) == 0);
  a_missile_is_shot_down(transforms_suit_each_engine());
  a_lock_takes_time_and_warns_its_target(own, foe);
  a_kill_spends_a_shot_and_lets_the_foe_change_class(foe);
  the_jet_strafes_and_boosts();
  a_dropped_client_resumes();
  homing_close(mech);
  homing_close(jet);
  return 0;
}
