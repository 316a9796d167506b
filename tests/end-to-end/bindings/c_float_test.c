/* A host that traps floating-point errors, flushes denormals and rounds upward plays on, and keeps
 * its mode. Run with the address of a server that has firing_range.toml. */

#include "c_checks.h"
#include "c_float_mode.h"

enum { kChecksums = 5, kCloud = 1, kMissiles = 64 };

static homing_stats play_a_frame(homing_client* client) {
  static float transforms[16 * kMissiles];
  homing_stats stats;
  next_frame(client);
  homing_missile_transforms(client, HOMING_LAYOUT_GODOT, kCloud, transforms, kMissiles);
  CHECK(homing_get_stats(client, &stats, sizeof stats) == 0);
  CHECK(stats.checksum_failures == 0);
  CHECK(has_hosts_mode());
  return stats;
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  set_hosts_mode();
  const homing_options options = {.server = argv[1]};
  homing_client* client = homing_connect(&options, sizeof options);
  CHECK(client != NULL);
  while (homing_ships(client, NULL, 0, 0) < 2) {
    play_a_frame(client);
  }

  homing_ship drone;
  homing_ships(client, &drone, 1, sizeof drone);
  const homing_vec3 aim = {0, 0, 1};
  CHECK(homing_fire(client, kCloud, &aim, drone.id) != 0);
  while (homing_missiles(client, NULL, 0, 0) < kMissiles) {
    play_a_frame(client);
  }
  const uint64_t enough = play_a_frame(client).checksums + kChecksums;
  while (play_a_frame(client).checksums < enough) {
  }
  homing_close(client);
  CHECK(has_hosts_mode());
  return 0;
}
