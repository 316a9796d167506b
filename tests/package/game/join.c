/* Joins the server named by its argument, and exits 0 once it is playing. */

#include <homing/homing.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const homing_options options = {.server = argc > 1 ? argv[1] : NULL, .name = "c"};
  homing_client* client = homing_connect(&options, sizeof options);
  if (client == NULL) {
    fprintf(stderr, "%s\n", homing_last_error());
    return 1;
  }

  homing_status status = {.state = HOMING_STATE_CONNECTING};
  while (status.state == HOMING_STATE_CONNECTING) {
    homing_poll(client, 10000);
    homing_get_status(client, &status, sizeof status);
  }
  homing_close(client);
  return status.state == HOMING_STATE_PLAYING ? 0 : 1;
}
