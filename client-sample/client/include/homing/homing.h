/* The client library for C, and for every language that can call C. Once a frame:
 *
 *   homing_poll(client, 0);
 *   homing_steer(client, pitch, yaw, roll, throttle);
 *   homing_sample(client);
 *   size_t count = homing_missiles(client, missiles, capacity, sizeof missiles[0]);
 *
 * Units are metres, seconds and degrees. The nose is +Z, up is +Y and right is +X. Text is UTF-8.
 * An id of 0 means none. Use a client from one thread at a time. No call throws, and a null client
 * is an error like any other.
 *
 * Structs only ever grow at the end, and every call is told the size that its caller was compiled
 * with. So a program keeps working with a newer library, and reads 0 for what an older one lacks.
 * Enumerations may gain values. */

#ifndef HOMING_HOMING_H
#define HOMING_HOMING_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HOMING_BUILDING_LIBRARY)
#define HOMING_API __declspec(dllexport)
#elif defined(__GNUC__)
#define HOMING_API __attribute__((visibility("default")))
#else
#define HOMING_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */

typedef struct homing_client homing_client;

typedef struct homing_vec3 {
  float x, y, z;
} homing_vec3;

typedef struct homing_quat {
  float x, y, z, w;
} homing_quat;

enum { HOMING_TRANSPORT_AUTO, HOMING_TRANSPORT_UDP, HOMING_TRANSPORT_TCP };
enum { HOMING_ENCODING_COMPACT, HOMING_ENCODING_PLAIN };
enum { HOMING_STATE_CONNECTING, HOMING_STATE_PLAYING, HOMING_STATE_RESUMING, HOMING_STATE_CLOSED };
enum { HOMING_SHOT_ACCEPTED, HOMING_SHOT_REFUSED, HOMING_SHOT_ENDED };
enum { HOMING_LAW_SLERP, HOMING_LAW_PURSUIT, HOMING_LAW_LEAD, HOMING_LAW_PROPORTIONAL };

enum {
  HOMING_TARGET_LOST_COAST,
  HOMING_TARGET_LOST_HOVER,
  HOMING_TARGET_LOST_RETARGET,
  HOMING_TARGET_LOST_DETONATE
};

/* The first of the 16 buttons. What the others do is up to the rules. */
enum { HOMING_BUTTON_BOOST = 1 };

/* In place of one weapon, and in place of a class. */
enum { HOMING_ALL_WEAPONS = 256, HOMING_OWN_SHIP = 256 };

/* How homing_missile_transforms writes a transform. The right-handed layouts negate the world's X,
 * so that missiles line up with a level's own glTF or OBJ file. */
enum {
  HOMING_LAYOUT_UNITY, /* 16 floats by column, in this library's axes: a Matrix4x4. */
  HOMING_LAYOUT_THREE, /* 16 floats by column, right-handed, nose +Z: three.js's instanceMatrix. */
  HOMING_LAYOUT_GODOT  /* 12 floats by row, right-handed, nose -Z: a MultiMesh's buffer. */
};

enum {
  HOMING_EVENT_LAUNCH,    /* `missile` left `by`, chasing `ship`. */
  HOMING_EVENT_HIT,       /* `missile`, fired by `by`, struck `ship`. */
  HOMING_EVENT_EXPIRED,   /* `missile` reached the end of its lifetime. */
  HOMING_EVENT_BLOCKED,   /* `missile` struck an obstacle. */
  HOMING_EVENT_DETONATED, /* `missile` blew up: it lost its target, met a missile, or was ended. */
  HOMING_EVENT_LEFT_VIEW, /* `missile` flies on, but this client is no longer told about it. */
  HOMING_EVENT_SPAWNED,   /* `ship` began a life. */
  HOMING_EVENT_DESTROYED, /* `ship` was destroyed, by `by` if anyone. */
  HOMING_EVENT_WON,       /* `ship` won the round, for its team if it has one. */
  HOMING_EVENT_DRAW,      /* The round ended with no winner. */
  HOMING_EVENT_SPLIT,     /* `missile` became other missiles, each with a launch. */
  HOMING_EVENT_INTERCEPTED, /* `missile`, fired by `by`, was shot down by a missile of `ship`. */
  HOMING_EVENT_DECOYED      /* `missile`, fired by `by`, now chases a flare of `ship`. */
};

enum {
  HOMING_REFUSAL_NONE,
  HOMING_REFUSAL_BAD_AIM,
  HOMING_REFUSAL_UNKNOWN_WEAPON,
  HOMING_REFUSAL_UNKNOWN_TARGET,
  HOMING_REFUSAL_NOT_ALIVE,
  HOMING_REFUSAL_COOLDOWN,
  HOMING_REFUSAL_OUT_OF_RANGE,
  HOMING_REFUSAL_OUT_OF_ANGLE,
  HOMING_REFUSAL_OBSTRUCTED,
  HOMING_REFUSAL_TOO_MANY_MISSILES,
  HOMING_REFUSAL_FORBIDDEN,
  HOMING_REFUSAL_STALE,
  HOMING_REFUSAL_NO_LOCK,
  HOMING_REFUSAL_EMPTY,
  HOMING_REFUSAL_NOT_CARRIED
};

/* Why a message was not sent. Those without a comment are met only by a game's rules. */
enum {
  HOMING_REJECTION_NONE,
  HOMING_REJECTION_BAD_LABEL,         /* The kind is empty, too long, or has a control character. */
  HOMING_REJECTION_TOO_LARGE,         /* The data is over 4096 bytes. */
  HOMING_REJECTION_TOO_MANY_MESSAGES, /* Too many are on their way. Try again later. */
  HOMING_REJECTION_BAD_VALUE,
  HOMING_REJECTION_TOO_MANY_PROPERTIES,
  HOMING_REJECTION_NO_SHIP,    /* The client is a spectator, or is not in a room. */
  HOMING_REJECTION_UNSUPPORTED /* The server is too old. */
};

enum {
  HOMING_VALUE_NOTHING,
  HOMING_VALUE_FLAG,
  HOMING_VALUE_WHOLE,
  HOMING_VALUE_NUMBER,
  HOMING_VALUE_TEXT
};

/* Zero and null are the defaults. */
typedef struct homing_options {
  const char* server; /* "HOST:PORT"; the default is "127.0.0.1:7777". */
  const char* name;
  const char* room;
  const char* team;
  const char* token;

  /* With neither of these nor `insecure`, a loopback server is trusted, and any other is checked
   * against the system's certificate authorities. */
  const char* ca_file;
  const char* fingerprint;
  uint32_t insecure;

  uint32_t spectate;
  uint32_t transport;     /* HOMING_TRANSPORT_ */
  uint32_t encoding;      /* HOMING_ENCODING_ */
  uint32_t no_prediction; /* Show the local ship in the past, like the others. */

  /* A bad network to simulate, in each direction. */
  float latency_ms;
  float jitter_ms;
  float loss_percent;

  uint64_t reserved; /* Must be 0. Release 1 refuses anything else here, and programs test that. */
  const char* mode;  /* The mode to open the room in, if this client is its first. */
  const char* ship_class;  /* By name. The default is the room's first. */
  const char* level_cache; /* A folder to keep levels' meshes in, so each is downloaded once. */
} homing_options;

typedef struct homing_status {
  const char* message;      /* Why the client is resuming or closed, for a person to read. */
  const char* close_reason; /* Once closed: a stable word such as "unreachable" or "bad_token". */
  uint64_t bytes_received;
  uint64_t bytes_sent;
  uint32_t state;     /* HOMING_STATE_ */
  uint32_t ship;      /* 0 for a spectator. */
  uint32_t transport; /* The one in use. */
  uint32_t encoding;  /* The one that the server chose. */
  float round_trip_ms;
  float jitter_ms;
  float loss_percent;
  float delay_ms; /* How far the render clock is behind the arriving snapshots. */
  const char* mode;

  /* Rises when the room restarts in place. All that was read of the room, its roster and its world
   * is then out of date, and the level may be another. */
  uint64_t restarts;

  int64_t tick;         /* The frame's. */
  float tick_fraction;  /* How far the frame is past it, from 0 up to 1. */
  float level_progress; /* From 0 up to 1 while the level's mesh is downloading. */
} homing_status;

/* For a network overlay. The counts run from homing_connect. */
typedef struct homing_stats {
  uint64_t round_trips; /* Measurements; the newest is `last_round_trip_ms`. */
  uint64_t snapshots;
  uint64_t frames;
  uint64_t starved_frames; /* Those that had to extrapolate. */
  uint64_t clock_resyncs;
  uint64_t checksum_failures;
  uint64_t resumes;
  uint64_t dropped_messages; /* Forged, replayed, malformed or unknown. */
  float last_round_trip_ms;
  float correction_metres; /* How far the server's newest word moved the predicted ship. */
  uint64_t checksums;      /* Those compared, including `checksum_failures`. */
} homing_stats;

typedef struct homing_room {
  const char* name;
  int32_t tick_rate;
  int32_t snapshot_rate;
  float size;          /* The edge of the cube, centred on the origin, that ships stay inside. */
  int32_t score_limit; /* 0 is none. */
} homing_room;

typedef struct homing_team {
  const char* name;
} homing_team;

typedef struct homing_points {
  const homing_vec3* items;
  size_t count;
} homing_points;

/* What a missile becomes: one child is a stage, and several are a cluster. */
typedef struct homing_next_stage {
  const char* weapon; /* The children's, by name. Empty if it becomes nothing. */
  int32_t count;
  float spread;
  float after_seconds;
  float within;
} homing_next_stage;

/* The keys of a [[weapons]] table, which the manual's settings page explains. A flag is 0 or 1,
 * `law` is a HOMING_LAW_, and `on_target_lost` a HOMING_TARGET_LOST_. */
typedef struct homing_weapon {
  const char* name;
  float speed;
  float damage;
  float cooldown;
  float lock_range;
  float lock_angle;
  float blast_radius;
  int32_t salvo;
  float lifetime;
  /* From weapon_fields.def: */
  uint32_t law;
  float turn_rate;
  float radius;
  uint32_t on_target_lost;
  uint32_t break_orbit;
  float acceleration;
  float top_speed;
  float homing_delay;
  float spread;
  float navigation_gain;
  homing_points muzzles;
  float inherit_velocity;
  float gravity;
  homing_vec3 aim_offset;
  float spiral_radius;
  float seeker_angle;
  float arming_seconds;
  uint32_t passes_teammates;
  float blast_falloff;
  uint32_t blast_shelter;
  uint32_t intercepts;
  float decoy_range;
  float decoy_chance;
  homing_next_stage next;
  float lock_seconds;
  int32_t locks;
  int32_t magazine;
  float reload_seconds;
  /* End of weapon_fields.def. */
} homing_weapon;

/* The keys of the [ship] table, which each class has too. */
typedef struct homing_ship_spec {
  /* From ship_fields.def: */
  float radius;
  float speed;
  float turn_rate;
  float health;
  float acceleration;
  float strafe_speed;
  float gravity;
  float boost_speed;
  float boost_seconds;
  float boost_cooldown;
  float crash_damage;
  /* End of ship_fields.def. */
} homing_ship_spec;

/* A kind of vehicle that players may choose. homing_get_ship_spec says how it flies. */
typedef struct homing_class {
  const char* name;
  const uint8_t* weapons; /* Those that its players may fire. */
  size_t weapon_count;
} homing_class;

typedef struct homing_sphere {
  homing_vec3 centre;
  float radius;
} homing_sphere;

typedef struct homing_box {
  homing_vec3 centre;
  homing_vec3 size; /* Whole edge lengths. */
  homing_quat rotation;
} homing_box;

/* All of a level's triangles, in the world's axes. They are solid from both sides. */
typedef struct homing_mesh {
  uint64_t hash; /* Names the mesh: upload it again only when this changes. 0 without one. */
  const homing_vec3* vertices;
  const uint32_t* indices; /* Three for each triangle. */
  uint32_t vertex_count;
  uint32_t triangle_count;
} homing_mesh;

/* A ship's line on the scoreboard. Every ship has one, alive or dead, in view or not. */
typedef struct homing_roster_entry {
  const char* name;
  const char* team_name; /* Empty without a team. */
  uint32_t id;
  uint32_t team; /* From 1; 0 is none. */
  uint32_t is_player;
  uint32_t alive;
  float radius;
  float health;
  float full_health;
  int32_t score;
  const char* kind; /* An object's, such as a pickup's: what to draw. Empty for an ordinary ship. */
  uint32_t lockable;   /* It may be fired at. */
  uint32_t solid;      /* Missiles and blasts hit it. */
  uint32_t listed;     /* It belongs on a scoreboard. */
  uint32_t ship_class; /* From 1; 0 is none. */
} homing_roster_entry;

typedef struct homing_ship {
  uint32_t id;
  uint32_t life; /* Changes when the ship respawns. */
  homing_vec3 position;
  homing_quat rotation;
  homing_vec3 velocity;
} homing_ship;

typedef struct homing_missile {
  uint64_t id;   /* From 2^62 up while the server has yet to name the player's own missile. */
  uint64_t shot; /* Set on the player's own missiles. */
  uint32_t owner;
  uint32_t target;
  homing_vec3 position;
  homing_quat rotation;
  float speed;   /* Along the nose. */
  float opacity; /* 0 while a predicted hit awaits the server's verdict. */
  uint32_t weapon;
  int64_t launched;        /* The tick. */
  uint64_t target_missile; /* What it chases in place of a ship. */
  uint64_t ancestor;       /* For a child of `next`: the one that was fired. */
} homing_missile;

/* A pilot's stick. The throttle runs from 0 to 1, and the other axes from -1 to 1. */
typedef struct homing_controls {
  float pitch; /* Positive lifts the nose. */
  float yaw;   /* Positive turns right. */
  float roll;  /* Positive dips the right wing. */
  float throttle;
  float strafe_right;
  float strafe_up;
  uint32_t buttons; /* A bit for each of the 16 that is down. */
} homing_controls;

typedef struct homing_cockpit {
  float boost_seconds;  /* Left of a boost that is burning. */
  float boost_cooldown; /* Until the next can start. */
} homing_cockpit;

typedef struct homing_magazine {
  int32_t shots;        /* Left. -1 for a weapon without a magazine. */
  float reload_seconds; /* Until an empty one is full again. 0 if it is not reloading. */
} homing_magazine;

typedef struct homing_lock_progress {
  uint32_t ship;
  uint32_t weapon;
  float progress; /* 0 while the target is out of the weapon's sight, and 1 once locked. */
} homing_lock_progress;

typedef struct homing_event {
  int64_t tick;
  uint64_t missile;
  uint32_t type; /* HOMING_EVENT_ */
  uint32_t weapon;
  uint32_t ship;
  uint32_t by;
  homing_vec3 position;
  homing_vec3 offset; /* For a hit: draw the explosion this far from the ship as it is drawn. */
} homing_event;

/* Every shot is accepted or refused once, and an accepted shot then ends once. */
typedef struct homing_shot_news {
  uint64_t shot;
  uint64_t first_missile; /* Accepted: a salvo's ids are consecutive. */
  uint32_t kind;          /* HOMING_SHOT_ */
  uint32_t refusal;       /* HOMING_REFUSAL_ */
  int32_t missiles;       /* Accepted: how many were launched. */
  int32_t hits;           /* Ended: how many of them struck a ship. */
  const char* reason;     /* Forbidden: the rules' words, if they gave any. */
} homing_shot_news;

/* Something that the room's rules said. It arrives once and in order. */
typedef struct homing_message {
  int64_t tick; /* In which it left the rules. */
  const char* kind;
  const char* data; /* Any bytes, and then a 0 that `data_size` does not count. */
  uint64_t data_size;
} homing_message;

/* A value that the rules keep on the room or on a ship. The fields of other types are 0 or empty.
 */
typedef struct homing_property {
  const char* key;
  const char* text; /* Any bytes, and then a 0 that `text_size` does not count. */
  uint64_t text_size;
  int64_t whole; /* Also a flag, as 0 or 1. */
  double number; /* Also a whole number, as nearly as a double holds it. */
  uint32_t ship; /* 0 for one of the room's. */
  uint32_t type; /* HOMING_VALUE_ */
} homing_property;

/* NOLINTEND(readability-identifier-naming) */

/* Such as "1.0.0". */
HOMING_API const char* homing_version(void);

/* Why this thread's latest failing call failed. */
HOMING_API const char* homing_last_error(void);

/* Starts to connect, and never blocks. Returns null for options that cannot work; every later
 * failure shows in the status. `options` may be null, and is not kept. */
HOMING_API homing_client* homing_connect(const homing_options* options, size_t size);

/* Leaves the room and frees the client. */
HOMING_API void homing_close(homing_client* client);

/* The calls that return int give 0, or -1 for an error. What a struct points to is valid until the
 * next call that takes the client without const. Text is never null. */

/* Reads, sends and resends, waiting at most `wait_us` microseconds for work. */
HOMING_API int homing_poll(homing_client* client, uint32_t wait_us);

HOMING_API int homing_get_status(const homing_client* client, homing_status* status, size_t size);
HOMING_API int homing_get_stats(const homing_client* client, homing_stats* stats, size_t size);

/* For testing a game: cuts the connection as a failing network would, and resumes after a pause. */
HOMING_API int homing_drop(homing_client* client, uint32_t pause_ms);

/* Meaningful once the state has been HOMING_STATE_PLAYING. The mesh is not copied. */
HOMING_API int homing_get_room(const homing_client* client, homing_room* room, size_t size);
HOMING_API int homing_get_mesh(const homing_client* client, homing_mesh* mesh, size_t size);

/* Classes count from 1, and 0 is the room's [ship]. HOMING_OWN_SHIP is the player's in this frame,
 * as the rules have tuned it. */
HOMING_API int homing_get_ship_spec(const homing_client* client, uint32_t ship_class,
                                    homing_ship_spec* spec, size_t size);

/* Asks for another class, which the ship gets while it is dead, if the rules allow it. */
HOMING_API int homing_choose_class(homing_client* client, uint32_t ship_class);

/* Holds until the next call. A button that is down in any call is down for at least one tick. */
HOMING_API int homing_set_controls(homing_client* client, const homing_controls* controls,
                                   size_t size);

/* The same, with no strafe and no button down. */
HOMING_API int homing_steer(homing_client* client, float pitch, float yaw, float roll,
                            float throttle);

/* Says which ships the player is locking, and holds until the next call. Those past the weapon's
 * `locks` are left out. A salvo is shared between the shot's own target and the others locked. */
HOMING_API int homing_lock(homing_client* client, uint32_t weapon, const uint32_t* targets,
                           size_t count);

/* Sends a fire command at once, and returns the shot's id. Returns 0, and sends nothing, without a
 * ship or while 64 shots await their answers. `target` may be 0. */
HOMING_API uint64_t homing_fire(homing_client* client, uint32_t weapon, const homing_vec3* aim,
                                uint32_t target);

/* The same at an enemy missile, for a weapon that `intercepts`. */
HOMING_API uint64_t homing_fire_at_missile(homing_client* client, uint32_t weapon,
                                           const homing_vec3* aim, uint64_t target);

/* A stable word such as "no_lock" or "hit". It lasts for ever. */
HOMING_API const char* homing_refusal_name(uint32_t refusal);
HOMING_API const char* homing_event_name(uint32_t type);

/* Sends the room's rules `size` bytes, which arrive once and in order. Returns 0, -1 for an error,
 * or the HOMING_REJECTION_ that says why nothing was sent. */
HOMING_API int homing_send(homing_client* client, const char* kind, const void* data, size_t size);

/* A stable word such as "too_large", and a sentence for a person to read. Both last for ever. */
HOMING_API const char* homing_rejection_name(int rejection);
HOMING_API const char* homing_rejection_text(int rejection);

/* Takes at most `capacity` of the messages that the frame has reached, oldest first, and returns
 * how many it took. The rest wait for the next call, and the text is valid until then. */
HOMING_API size_t homing_take_messages(homing_client* client, homing_message* items,
                                       size_t capacity, size_t size);

/* A ship's property, or the room's if `ship` is 0. One that is not set has HOMING_VALUE_NOTHING. */
HOMING_API int homing_get_property(const homing_client* client, uint32_t ship, const char* key,
                                   homing_property* property, size_t size);

/* Moves the frame on to the present: its ships, missiles, events, shot news and cockpit. */
HOMING_API int homing_sample(homing_client* client);

HOMING_API int homing_get_cockpit(const homing_client* client, homing_cockpit* cockpit,
                                  size_t size);

/* Writes the frame's missiles of one weapon, or of HOMING_ALL_WEAPONS, for instanced drawing: at
 * most `capacity` transforms in a HOMING_LAYOUT_. Returns how many there are, and only counts if
 * `floats` is null. They are in the order of homing_missiles, and one of opacity 0 has scale 0. */
HOMING_API size_t homing_missile_transforms(const homing_client* client, uint32_t layout,
                                            uint32_t weapon, float* floats, size_t capacity);

/* Each of the calls below copies at most `capacity` items of `size` bytes, and returns how many
 * there are. If that is more, call again with a larger array. A null array is only counted. */

/* The frame. Ships and missiles are in rising order of id. Events and news are those that came due
 * since the previous frame. */
HOMING_API size_t homing_ships(const homing_client* client, homing_ship* items, size_t capacity,
                               size_t size);
HOMING_API size_t homing_missiles(const homing_client* client, homing_missile* items,
                                  size_t capacity, size_t size);
HOMING_API size_t homing_events(const homing_client* client, homing_event* items, size_t capacity,
                                size_t size);
HOMING_API size_t homing_shots(const homing_client* client, homing_shot_news* items,
                               size_t capacity, size_t size);

/* The frame's cockpit, which is predicted like the ship: a magazine for each weapon, the progress
 * on each target of homing_lock, and the 8 ships that are furthest along in locking this one. */
HOMING_API size_t homing_ammunition(const homing_client* client, homing_magazine* items,
                                    size_t capacity, size_t size);
HOMING_API size_t homing_locks(const homing_client* client, homing_lock_progress* items,
                               size_t capacity, size_t size);
HOMING_API size_t homing_warnings(const homing_client* client, homing_lock_progress* items,
                                  size_t capacity, size_t size);

/* All that this client may know, by ship and then by key, so the room's own come first. */
HOMING_API size_t homing_properties(const homing_client* client, homing_property* items,
                                    size_t capacity, size_t size);

/* The room. But for the roster, it changes only with the status's `restarts`. */
HOMING_API size_t homing_roster(const homing_client* client, homing_roster_entry* items,
                                size_t capacity, size_t size);
HOMING_API size_t homing_weapons(const homing_client* client, homing_weapon* items, size_t capacity,
                                 size_t size);
HOMING_API size_t homing_classes(const homing_client* client, homing_class* items, size_t capacity,
                                 size_t size);
HOMING_API size_t homing_teams(const homing_client* client, homing_team* items, size_t capacity,
                               size_t size);
HOMING_API size_t homing_spheres(const homing_client* client, homing_sphere* items, size_t capacity,
                                 size_t size);
HOMING_API size_t homing_boxes(const homing_client* client, homing_box* items, size_t capacity,
                               size_t size);

#ifdef __cplusplus
}
#endif

#endif
