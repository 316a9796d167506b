/* Run with the address of a server whose level takes many frames to download, and an empty folder.
 * Prints the count of triangles. */

#include "c_checks.h"

/* Returns how many frames showed a download under way. */
static int join(const homing_options* options, homing_mesh* mesh) {
  homing_client* client = homing_connect(options, sizeof *options);
  int frames = 0;
  float progress = 0;
  for (homing_status status; (status = next_frame(client)).state != HOMING_STATE_PLAYING;) {
    if (status.level_progress < 1) {
      CHECK(status.level_progress >= progress);
      progress = status.level_progress;
      frames += progress > 0;
    }
  }
  CHECK(next_frame(client).level_progress == 1);
  CHECK(homing_get_mesh(client, mesh, sizeof *mesh) == 0 && mesh->hash != 0);
  for (uint32_t i = 0; i < 3 * mesh->triangle_count; ++i) {
    CHECK(mesh->indices[i] < mesh->vertex_count && mesh->vertices[mesh->indices[i]].y < -9);
  }
  homing_close(client);
  return frames;
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  homing_options options = {.server = argv[1], .level_cache = argv[2]};
  homing_mesh downloaded, cached;
  CHECK(join(&options, &downloaded) > 0);
  CHECK(join(&options, &cached) == 0 && cached.hash == downloaded.hash);
  options.level_cache = NULL;
  CHECK(join(&options, &downloaded) > 0);
  printf("%u", cached.triangle_count);
  return 0;
}
