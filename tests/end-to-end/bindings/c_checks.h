/* What the test programs in C share. */

#ifndef HOMING_C_CHECKS_H
#define HOMING_C_CHECKS_H

#include <homing/homing.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check((condition), #condition, __LINE__)

enum { kFrameMicroseconds = 5000 };

static void check(int passed, const char* condition, int line) {
  if (!passed) {
    fprintf(stderr, "line %d: %s (%s)\n", line, condition, homing_last_error());
    exit(1);
  }
}

static homing_status next_frame(homing_client* client) {
  homing_status status;
  CHECK(homing_poll(client, kFrameMicroseconds) == 0);
  CHECK(homing_sample(client) == 0);
  CHECK(homing_get_status(client, &status, sizeof status) == 0);
  CHECK(status.state != HOMING_STATE_CLOSED);
  return status;
}

#endif
