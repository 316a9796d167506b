// What a room is made of, and what happens in it. Units are metres, seconds and degrees.
//
// The axes are right-handed, as in three.js and glTF: up is +Y, a ship's nose is its +Z, and its
// right wing is its -X. The server's own are left-handed, so every X that passes through this
// package is negated. One that a game puts in a message or a property is not.

export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Quat extends Vec3 {
  readonly w: number;
}

/** A `[[weapons]]` table of the server's settings, whose manual explains each key. */
export interface Weapon {
  readonly name: string;
  readonly law: "slerp" | "pursuit" | "lead" | "proportional";
  readonly speed: number;
  readonly turnRate: number;
  readonly lifetime: number;
  readonly radius: number;
  readonly damage: number;
  readonly cooldown: number;
  readonly lockRange: number;
  readonly lockAngle: number;
  readonly onTargetLost: "coast" | "hover" | "retarget" | "detonate";
  readonly breakOrbit: boolean;
  readonly acceleration: number;
  readonly topSpeed: number;
  readonly homingDelay: number;
  readonly salvo: number;
  readonly spread: number;
  readonly blastRadius: number;
  readonly navigationGain: number;
  readonly muzzles: readonly Vec3[];
  readonly inheritVelocity: number;
  readonly gravity: number;
  readonly aimOffset: Vec3;
  readonly spiralRadius: number;
  readonly seekerAngle: number;
  readonly armingSeconds: number;
  readonly passesTeammates: boolean;
  readonly blastFalloff: number;
  readonly blastShelter: boolean;
  readonly intercepts: boolean;
  readonly decoyRange: number;
  readonly decoyChance: number;
  /** The missiles that it becomes. `weapon` is a name, and empty if it becomes nothing. */
  readonly next: {
    readonly weapon: string;
    readonly count: number;
    readonly spread: number;
    readonly afterSeconds: number;
    readonly within: number;
  };
  readonly lockSeconds: number;
  readonly locks: number;
  readonly magazine: number;
  readonly reloadSeconds: number;
}

/** The `[ship]` table of the server's settings. */
export interface ShipSpec {
  readonly radius: number;
  readonly speed: number;
  readonly turnRate: number;
  readonly health: number;
  readonly acceleration: number;
  readonly strafeSpeed: number;
  readonly gravity: number;
  readonly boostSpeed: number;
  readonly boostSeconds: number;
  readonly boostCooldown: number;
  readonly crashDamage: number;
}

export interface ShipClass {
  readonly name: string;
  readonly ship: ShipSpec;
  /** Those that its players may fire, as indices into `Room.weapons`. */
  readonly weapons: readonly number[];
}

/** Triangles in the world's axes, solid from both sides. */
export interface LevelMesh {
  /** x, y and z of each vertex. */
  readonly positions: Float32Array;
  /** Three vertices for each triangle, wound as in the level's file. */
  readonly indices: Uint32Array;
}

export interface Level {
  /** The edge of the cube, centred on the origin, that ships stay inside. */
  readonly size: number;
  readonly spheres: readonly { readonly centre: Vec3; readonly radius: number }[];
  /** `size` is the whole length of each edge. */
  readonly boxes: readonly { readonly centre: Vec3; readonly size: Vec3; readonly rotation: Quat }[];
  readonly mesh?: LevelMesh;
}

export interface Room {
  readonly name: string;
  readonly mode: string;
  readonly tickRate: number;
  readonly snapshotRate: number;
  /** 0 is none. */
  readonly scoreLimit: number;
  readonly level: Level;
  /** What players fly if there are no classes. */
  readonly ship: ShipSpec;
  /** The first is the default. */
  readonly classes: readonly ShipClass[];
  readonly weapons: readonly Weapon[];
  readonly teams: readonly string[];
}

/** A ship's line on the scoreboard. Every ship has one, alive or dead, in view or not. */
export interface RosterEntry {
  readonly id: number;
  readonly name: string;
  /** One of `Room.teams`, or empty. */
  readonly team: string;
  /** The name of one of `Room.classes`, or empty. */
  readonly shipClass: string;
  readonly isPlayer: boolean;
  readonly alive: boolean;
  readonly radius: number;
  readonly health: number;
  readonly fullHealth: number;
  readonly score: number;
  /** An object's, such as a pickup's: the game's word for what to draw. Empty for a ship. */
  readonly kind: string;
  /** It may be fired at. */
  readonly lockable: boolean;
  /** Missiles and blasts hit it. */
  readonly solid: boolean;
  /** It belongs on a scoreboard. */
  readonly listed: boolean;
}

export interface Ship {
  readonly id: number;
  /** Changes when the ship respawns: do not blend across a change. */
  readonly life: number;
  readonly position: Vec3;
  readonly rotation: Quat;
  /** The unit vector that it points along. */
  readonly nose: Vec3;
  readonly velocity: Vec3;
}

/** Things to draw, in columns. Each array is exactly as long as `count` needs. */
export interface Instances {
  readonly count: number;
  /**
   * 16 numbers each, column by column, as `InstancedMesh.instanceMatrix` takes them. The nose is
   * at 8 to 10, and the position at 12 to 14.
   */
  readonly matrices: Float32Array;
}

/** Those alive and in view, by rising id. Iterate to get each as an object. */
export interface Ships extends Instances, Iterable<Ship> {
  readonly ids: Uint32Array;
  get(id: number): Ship | undefined;
}

export interface Missiles extends Instances {
  /** Negative for the player's own, until the server names them. */
  readonly ids: Float64Array;
  /** Indices into `Room.weapons`. */
  readonly weapons: Uint8Array;
  /** The ship that fired each. */
  readonly owners: Uint32Array;
  /** The ship that each chases, or 0. */
  readonly targets: Uint32Array;
  /** The missile that each chases in place of a ship, or 0. */
  readonly targetMissiles: Float64Array;
  /** What `fire` returned, for the player's own, and else 0. It outlasts a negative id. */
  readonly shots: Uint32Array;
  /** Along the nose, which is always the way that it moves. */
  readonly speeds: Float32Array;
  /** 0 while a predicted hit awaits the server's verdict. */
  readonly opacities: Float32Array;
}

export type EventType =
  | "launch" // `missile` left `by`, chasing `ship`.
  | "hit" // `missile`, fired by `by`, struck `ship`.
  | "expired" // `missile` reached the end of its lifetime.
  | "blocked" // `missile` struck an obstacle.
  | "detonated" // `missile` lost its target, met a missile, or was ended by the rules.
  | "left_view" // `missile` flies on, but this client is no longer told about it.
  | "spawned" // `ship` began a life.
  | "destroyed" // `ship` was destroyed, by `by` if anyone.
  | "won" // `ship` won the round, for its team if it has one.
  | "draw" // The round ended with no winner.
  | "split" // `missile` became its weapon's `next`. Each child has a launch.
  | "intercepted" // `missile`, fired by `by`, was shot down by a missile of `ship`.
  | "decoyed"; // `missile`, fired by `by`, now chases a flare of `ship`.

/** An id of 0 means none. */
export interface GameEvent {
  readonly type: EventType;
  readonly tick: number;
  readonly weapon: number;
  readonly missile: number;
  readonly ship: number;
  readonly by: number;
  /** A hit's is on the ship as it is drawn. */
  readonly position: Vec3;
}

/** The world to draw now. The next frame reuses its arrays. */
export interface Frame {
  /** The moment at which other ships are drawn. It has a fraction. */
  readonly tick: number;
  /** The player's ship, predicted. Undefined while it is dead, and for a spectator. */
  readonly own: Ship | undefined;
  readonly ships: Ships;
  readonly missiles: Missiles;
  /** Those that came due since the previous frame, and are under a second old. */
  readonly events: readonly GameEvent[];
}
