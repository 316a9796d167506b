/* Homing missiles inside your own server, over your own transport: for C, and for every language
 * that can call C. Link libhoming-embed. homing.h is included only for its structs and constants.
 *
 * Your server keeps a homing_embedded_room, and each of its clients a homing_embedded_client. You
 * move the targets and carry the packets. The room flies the missiles, finds the hits, and keeps
 * every client up to date.
 *
 *   the room, each tick:    receive, place each target, launch, tick, list the hits, take_packet
 *   a client, each frame:   receive, sample, list the missiles, fire, take_packet
 *
 * PACKETS are opaque, and at most HOMING_MAX_PACKET_BYTES long. Send them unreliably: they may be
 * lost, duplicated or reordered. Your transport must keep them from being altered or forged.
 *
 * TIME. `now` is in seconds, on any steady clock. The two ends need not agree. Give one object the
 * same clock in every call. A step back counts as no time.
 *
 * UNITS are metres, seconds and degrees. A nose is +Z, up is +Y and right is +X.
 *
 * ERRORS. A call that returns int gives -1 for an error, and the others give 0 or null. It has then
 * changed nothing, and homing_embedded_error says why. What is in a packet is never an error.
 *
 * STRUCTS only ever grow at the end, and each call is told the size that its caller was compiled
 * with. Start each one from zeros, but for a weapon.
 *
 * THREADS. The library opens no socket or file, starts no thread, reads no clock and logs nothing.
 * Use each object from one thread at a time. Different objects may run on different threads.
 *
 * FLOATING POINT. Each call sets the default mode and then restores yours, so your traps and your
 * rounding do not matter.
 *
 * CALLBACKS run within your own call, in your floating-point mode. They must return, and must not
 * use the object that called them. */

#ifndef HOMING_EMBED_H
#define HOMING_EMBED_H

#include "homing/homing.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */

typedef struct homing_embedded_room homing_embedded_room;
typedef struct homing_embedded_client homing_embedded_client;

enum { HOMING_MAX_PACKET_BYTES = 1200 };

/* What the two calls that end in _list can give, and the type of each item. */
enum {
  HOMING_LIST_MISSILES, /* homing_missile, by rising id. */
  HOMING_LIST_EVENTS,   /* homing_event. */
  HOMING_LIST_HITS,     /* homing_hit, in the order of contact. A room's alone. */

  /* A client's alone: */
  HOMING_LIST_TARGETS,    /* homing_ship, as the room saw them, by rising id. */
  HOMING_LIST_SHOTS,      /* homing_shot_news. */
  HOMING_LIST_WEAPONS,    /* homing_weapon. */
  HOMING_LIST_AMMUNITION, /* homing_magazine, one for each weapon. */
  HOMING_LIST_LOCKS,      /* homing_lock_progress, on each target that the player is locking. */
  HOMING_LIST_WARNINGS    /* homing_lock_progress, of those that are locking the player. */
};

/* A packet for you to send. */
typedef struct homing_packet {
  uint64_t peer; /* From a room: whom it is for. */
  const uint8_t* bytes;
  size_t size;
} homing_packet;

/* A straight line to test against your scenery. This struct will never grow. */
typedef struct homing_sweep {
  homing_vec3 from;
  homing_vec3 to; /* It may equal `from`. */

  /* The missile that flew along it in this tick. 0 for a line of sight: from a shooter to its
   * target or its muzzle, or from a blast to what it might catch. */
  uint64_t missile;

  /* Your answer: the share of the way, from 0 to 1, at which the line first meets something. Leave
   * it at -1 if the line is clear. */
  float share;
} homing_sweep;

/* Answers a batch of at most 256 sweeps. Leave your targets out of the test. */
typedef void homing_sweep_function(void* context, homing_sweep* sweeps, size_t count);

/* One shot of a weapon: a missile, or a whole salvo. */
typedef struct homing_fire_order {
  uint32_t ship;           /* The target that it is fired from. */
  uint32_t weapon;         /* Its place in the room's list, from 0. */
  homing_vec3 aim;         /* The launch direction, of any length but 0. */
  uint32_t target;         /* What it chases, or 0. */
  uint64_t target_missile; /* In place of `target`, if the weapon intercepts. */

  /* For a weapon with several `locks`: the salvo goes to `target` and to these in turn. */
  const uint32_t* other_targets;
  size_t other_target_count;
} homing_fire_order;

/* Returns 0 to forbid the shot. */
typedef int homing_allow_shot_function(void* context, const homing_fire_order* order);

/* Zero and null are the defaults. Nothing that it points to is kept, but `context`. */
typedef struct homing_embedded_room_options {
  int32_t tick_rate;     /* How often you tick, up to 240 times a second. The default is 60. */
  int32_t snapshot_rate; /* It must divide that. The default is the divisor nearest to 20. */
  int64_t first_tick;    /* Give your own number, and both count alike. The default is 1. */

  /* Up to 64, each `weapon_size` bytes and begun by homing_default_weapon. Clients are sent them.
   * The default is one default weapon. */
  const homing_weapon* weapons;
  size_t weapon_count;
  size_t weapon_size;

  int32_t teams;         /* Up to 255. Weapons use them to tell friend from foe. */
  int32_t most_missiles; /* A shot that would make more is not fired. The default is 20,000. */

  /* Scenery that stops missiles, blocks locks and shelters from blasts. Clients are sent it. There
   * may be 10,000 spheres and boxes, and 2,000,000 triangles of three indices each. */
  const homing_sphere* spheres;
  size_t sphere_count;
  size_t sphere_size;
  const homing_box* boxes;
  size_t box_count;
  size_t box_size;
  const homing_vec3* vertices;
  size_t vertex_count;
  const uint32_t* indices;
  size_t triangle_count;

  /* The same from your own physics, in place of those or beside them. Clients are told where
   * missiles end, so it need not be deterministic, and what it tests may move. */
  homing_sweep_function* sweep;

  /* Asked about each client's shot that has passed the checks of cooldown, ammunition and lock. */
  homing_allow_shot_function* allow_shot;
  void* context; /* For both callbacks. */

  /* The edge of the cube, centred on the origin, that targets stay inside. The default is the
   * largest, 16,384. One that fits your level makes `view_radius` cheaper. */
  float size;

  /* The most that one client is sent. The default is 256,000, and -1 is no limit. A client that
   * cannot have everything is told of what threatens it first. */
  int32_t bytes_per_second;

  /* A client is told of what is this near its target, and of the missiles that it fired or that
   * chase it. The default is everything. */
  float view_radius;

  /* A lock is judged against what the shooter saw, up to this long ago. It is at most 1, the
   * default is 0.25, and -1 is not at all. */
  float max_rewind_seconds;
} homing_embedded_room_options;

/* A ball that missiles chase, hit and are fired from. Other structs call it a ship. */
typedef struct homing_target {
  uint32_t id; /* Yours to choose, but not 0. */
  homing_vec3 position;

  /* Weapons' `muzzles` and `lock_angle` go by it, so for a tank give the turret's. All zeros is the
   * same as no rotation. */
  homing_quat rotation;
  float radius;
  uint32_t team; /* From 1 to the room's `teams`, or 0 for none. */

  /* Change it when the target respawns or teleports. Missiles then lose it, magazines are filled,
   * and the jump is not taken for a movement. */
  uint32_t life;
} homing_target;

/* A missile's effect on one target. Nothing is harmed unless you harm it. */
typedef struct homing_hit {
  uint64_t missile;
  uint32_t weapon;
  uint32_t by;          /* The target that fired it, which may be gone. */
  uint32_t ship;        /* The target that was hit. */
  uint32_t team;        /* That `by` had when it fired. */
  homing_vec3 position; /* Of the explosion. */
  uint32_t direct;      /* 0 if the target was only within the weapon's blast radius. */
  float strength;       /* The share of the weapon's damage that its `blast_falloff` leaves. */
} homing_hit;

typedef struct homing_embedded_client_options {
  /* Your physics, as in the room. It hides the missiles that are drawn ahead of the server when
   * they reach a wall. Without it they fly on until the server's word arrives. */
  homing_sweep_function* sweep;
  void* context;
} homing_embedded_client_options;

/* What your game is drawing in this frame. */
typedef struct homing_frame_moment {
  /* The server's tick, with a fraction, at which you draw the other targets. It is kept from
   * running backward, and held between 2 s before the newest news and 0.25 s after it. With 0 the
   * client keeps a clock of its own, just far enough behind the news to be smooth. */
  double tick;

  /* If your game predicts: the server's tick that it has got to. Shots are fired in that tick. With
   * 0 they are fired as soon as they can safely arrive. */
  double own_tick;

  /* 1 if the rest is the player's own target, as you draw it. The player's shots then show at once,
   * and missiles that chase the player arrive where the player is drawn. */
  uint32_t has_own;
  homing_vec3 own_position;
  homing_quat own_rotation;
  homing_vec3 own_velocity;
} homing_frame_moment;

/* NOLINTEND(readability-identifier-naming) */

/* Why this thread's latest failing call of this header failed. */
HOMING_API const char* homing_embedded_error(void);

/* Fills in a weapon that homes, for you to change. */
HOMING_API int homing_default_weapon(homing_weapon* weapon, size_t size);

/* ---- In your server */

/* `options` may be null. */
HOMING_API homing_embedded_room* homing_embedded_room_create(
    const homing_embedded_room_options* options, size_t size);
HOMING_API void homing_embedded_room_destroy(homing_embedded_room* room);

/* Lets a client in. `peer` is your own number for its connection. It fires from `target`, which no
 * other peer may have and which need not be placed yet. With 0 it watches the whole room.
 *
 * A peer stays until you remove it. One that falls silent is caught up when it returns. */
HOMING_API int homing_embedded_room_add_peer(homing_embedded_room* room, uint64_t peer,
                                             uint32_t target);

/* The client is not told. An unknown peer is ignored. */
HOMING_API int homing_embedded_room_remove_peer(homing_embedded_room* room, uint64_t peer);

/* Takes a packet from a peer's client. It is dropped if the peer is unknown, or sends over 400 a
 * second. */
HOMING_API int homing_embedded_room_receive(homing_embedded_room* room, uint64_t peer,
                                            const void* bytes, size_t size, double now);

/* Says where a target will be at the end of the next tick. It gets there in a straight line.
 *
 * Place every target before every tick. One that you leave out is gone, and missiles lose it. There
 * may be 8,192, counting those that went in the last two seconds. */
HOMING_API int homing_embedded_room_place(homing_embedded_room* room, const homing_target* target,
                                          size_t size);

/* Fires at the end of the next tick, free of cooldown, ammunition and lock. Nothing is fired if
 * `order->ship` is not placed by then. Each missile gets a launch event. */
HOMING_API int homing_embedded_room_launch(homing_embedded_room* room,
                                           const homing_fire_order* order, size_t size);

/* Ends a missile at the start of the next tick, with its blast. One that has ended is ignored. */
HOMING_API int homing_embedded_room_detonate(homing_embedded_room* room, uint64_t missile);

/* Flies the missiles through one tick, fires the shots that are due, and returns the tick's number.
 * Call it `tick_rate` times a second, since clients set their clocks by it. */
HOMING_API int64_t homing_embedded_room_tick(homing_embedded_room* room, double now);

/* Copies at most `capacity` items of `size` bytes from a HOMING_LIST_ of the last tick, and returns
 * how many there are. A null array is only counted. The events are the launch and the end of every
 * missile, and each one that a flare drew off. */
HOMING_API size_t homing_embedded_room_list(homing_embedded_room* room, uint32_t list, void* items,
                                            size_t capacity, size_t size);

/* Returns 1 with the next packet to send, or 0 if there is none. After every tick, call it until it
 * gives 0. The bytes are valid until the next call of it. */
HOMING_API int homing_embedded_room_take_packet(homing_embedded_room* room, double now,
                                                homing_packet* packet, size_t size);

/* ---- In your client */

/* It starts to join with its first packet, and keeps trying for as long as it lives. If the room
 * forgets it, or is replaced by another, it joins afresh. `options` may be null. */
HOMING_API homing_embedded_client* homing_embedded_client_create(
    const homing_embedded_client_options* options, size_t size);
HOMING_API void homing_embedded_client_destroy(homing_embedded_client* client);

/* Takes a packet from the room. */
HOMING_API int homing_embedded_client_receive(homing_embedded_client* client, const void* bytes,
                                              size_t size, double now);

/* As the room's. Empty it at least 30 times a second, even while you draw nothing. */
HOMING_API int homing_embedded_client_take_packet(homing_embedded_client* client, double now,
                                                  homing_packet* packet, size_t size);

/* Moves the frame on. `moment` may be null. */
HOMING_API int homing_embedded_client_sample(homing_embedded_client* client, double now,
                                             const homing_frame_moment* moment, size_t size);

/* As the room's, from the frame. Events and shots' news are those that came due since the previous
 * one. Unless the client has to join afresh, every shot is answered once, and every accepted one
 * ends once. What an item points to is valid until the next call that takes the client without
 * const. */
HOMING_API size_t homing_embedded_client_list(const homing_embedded_client* client, uint32_t list,
                                              void* items, size_t capacity, size_t size);

/* Asks to fire, and returns the shot's id. The order's `ship` and `other_targets` are not used.
 * It fails before the client has joined, without a target, and while 64 shots await answers. */
HOMING_API uint64_t homing_embedded_client_fire(homing_embedded_client* client, double now,
                                                const homing_fire_order* order, size_t size);

/* For weapons with `lock_seconds` or several `locks`: says whom the player is locking, and holds
 * until the next call. */
HOMING_API int homing_embedded_client_lock(homing_embedded_client* client, uint32_t weapon,
                                           const uint32_t* targets, size_t count);

/* The state is HOMING_STATE_CLOSED only if the room has refused the client. `restarts` counts the
 * times that it has joined afresh. `tick` and `tick_fraction` are the time that the frame was
 * given. The text is valid until the next call of it. */
HOMING_API int homing_embedded_client_status(homing_embedded_client* client, homing_status* status,
                                             size_t size);

#ifdef __cplusplus
}
#endif

#endif
