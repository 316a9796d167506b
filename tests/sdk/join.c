/* Joins a server over UDP, trusting the system's authorities. Prints why if it cannot. */

#include <homing/homing.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const homing_options options = {
      .server = argv[argc - 1], .spectate = 1, .transport = HOMING_TRANSPORT_UDP};
  homing_client* client = homing_connect(&options, sizeof options);
  homing_status status = {0};
  while (status.state != HOMING_STATE_PLAYING) {
    if (homing_poll(client, 5000) != 0 || homing_get_status(client, &status, sizeof status) != 0) {
      return 2;
    }
    if (status.state == HOMING_STATE_CLOSED) {
      puts(status.message);
      return 1;
    }
  }
  homing_close(client);
  return 0;
}
