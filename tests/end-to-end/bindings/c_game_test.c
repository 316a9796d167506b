/* Run with the address of a server that has the settings in echo_game.hpp. */

#include <string.h>

#include "c_checks.h"

enum { kLongestMessage = 4096, kEchoes = 7 };

static int is(const char* text, const char* expected) {
  return strcmp(text, expected) == 0;
}

static homing_property property_of(const homing_client* client, uint32_t ship, const char* key) {
  homing_property property;
  CHECK(homing_get_property(client, ship, key, &property, sizeof property) == 0);
  return property;
}

static homing_message next_message(homing_client* client) {
  homing_message message;
  while (homing_take_messages(client, &message, 1, sizeof message) == 0) {
    next_frame(client);
  }
  return message;
}

static void properties_keep_their_types(const homing_client* client, uint32_t own) {
  homing_property all[5];
  CHECK(homing_properties(client, all, 5, sizeof all[0]) == 5);
  CHECK(is(all[0].key, "flag") && all[0].type == HOMING_VALUE_FLAG && all[0].whole == 1);
  CHECK(all[1].type == HOMING_VALUE_NUMBER && all[1].number == 1.5 && is(all[1].text, ""));
  CHECK(all[2].type == HOMING_VALUE_TEXT && all[2].text_size == 3 && all[2].text[2] == 'b');
  CHECK(all[3].type == HOMING_VALUE_WHOLE && all[3].whole == 9007199254740993);
  CHECK(all[4].ship == own && is(all[4].key, "ammo") && all[4].number == 3);
  CHECK(property_of(client, 0, "number").number == 1.5);
  CHECK(property_of(client, 0, "ammo").type == HOMING_VALUE_NOTHING);
}

static void objects_have_traits(const homing_client* client) {
  homing_roster_entry roster[2];
  CHECK(homing_roster(client, roster, 2, sizeof roster[0]) == 2);
  CHECK(is(roster[0].kind, "zone") && !roster[0].lockable && !roster[0].solid && !roster[0].listed);
  CHECK(is(roster[1].kind, "") && roster[1].lockable && roster[1].solid && roster[1].listed);
}

static void a_message_beyond_the_limits_is_rejected(homing_client* client) {
  static const char data[kLongestMessage + 1];
  const int rejection = homing_send(client, "big", data, sizeof data);
  CHECK(rejection == HOMING_REJECTION_TOO_LARGE);
  CHECK(is(homing_rejection_name(rejection), "too_large"));
  CHECK(strstr(homing_rejection_text(rejection), "4096") != NULL);
  CHECK(is(homing_last_error(), homing_rejection_text(rejection)));
  CHECK(homing_send(client, "", NULL, 0) == HOMING_REJECTION_BAD_LABEL);
  CHECK(homing_send(client, "null", NULL, 1) == -1 && homing_send(NULL, "a", "", 0) == -1);
  CHECK(is(homing_rejection_name(258), "unknown") && is(homing_rejection_text(-1), ""));
}

static void any_bytes_come_back_once_through_a_small_array(homing_client* client) {
  char data[kLongestMessage];
  for (size_t i = 0; i < sizeof data; ++i) {
    data[i] = (char)(i * 7);
  }
  CHECK(homing_send(client, "long", data, sizeof data) == 0);
  for (size_t size = 0; size < kEchoes; ++size) {
    CHECK(homing_send(client, "short", data, size) == 0);
  }

  /* Nothing is taken until the rules have answered the last, so that many wait at once. */
  CHECK(homing_send(client, "mark", NULL, 0) == 0);
  while (property_of(client, 0, "mark").type == HOMING_VALUE_NOTHING) {
    next_frame(client);
  }
  const homing_message first = next_message(client);
  CHECK(first.data_size == sizeof data && memcmp(first.data, data, sizeof data) == 0);
  for (size_t seen = 0; seen < kEchoes;) {
    homing_message messages[2];
    next_frame(client);
    const size_t count = homing_take_messages(client, messages, 2, sizeof messages[0]);
    for (size_t i = 0; i < count; ++i, ++seen) {
      CHECK(is(messages[i].kind, "short") && messages[i].data_size == seen);
      CHECK(memcmp(messages[i].data, data, seen) == 0 && messages[i].data[seen] == 0);
    }
  }
}

static void a_forbidden_shot_has_its_reason(homing_client* client) {
  CHECK(homing_fire(client, 0, &(homing_vec3){0, 0, 1}, 0) != 0);
  homing_shot_news news;
  while (homing_shots(client, &news, 1, sizeof news) == 0) {
    next_frame(client);
  }
  CHECK(news.refusal == HOMING_REFUSAL_FORBIDDEN && is(news.reason, "no ammo"));
}

static void a_restart_brings_another_room(homing_client* client) {
  homing_status status = next_frame(client);
  CHECK(is(status.mode, "wide") && status.restarts == 0 && homing_boxes(client, NULL, 0, 0) == 1);
  CHECK(homing_send(client, "mode", "brief", 5) == 0);
  CHECK(is(next_message(client).kind, "mode"));
  CHECK(is(next_message(client).kind, "welcome"));
  status = next_frame(client);
  CHECK(is(status.mode, "brief") && status.restarts == 1 && homing_boxes(client, NULL, 0, 0) == 0);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  const homing_options options = {.server = argv[1], .name = "Зоя", .mode = "wide"};
  homing_client* client = homing_connect(&options, sizeof options);
  CHECK(client != NULL);
  CHECK(homing_send(client, "early", NULL, 0) == HOMING_REJECTION_NO_SHIP);
  CHECK(is(next_message(client).data, "Зоя"));
  uint32_t own = 0;
  while (property_of(client, own, "ammo").type == HOMING_VALUE_NOTHING ||
         homing_roster(client, NULL, 0, 0) < 2) {
    own = next_frame(client).ship;
  }

  properties_keep_their_types(client, own);
  objects_have_traits(client);
  a_message_beyond_the_limits_is_rejected(client);
  any_bytes_come_back_once_through_a_small_array(client);
  a_forbidden_shot_has_its_reason(client);
  a_restart_brings_another_room(client);
  homing_close(client);
  return 0;
}
