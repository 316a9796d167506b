// What a game gives the client, and what it is told besides the world.

import type { Room, ShipSpec, Vec3 } from "./world.js";

/** A bad network to simulate, in each direction. What is left out is 0. */
export interface NetConditions {
  /** Up to 10,000. The round trip grows by twice this. */
  readonly latencyMs?: number;
  /** Each delay differs from the latency by up to this, either way. */
  readonly jitterMs?: number;
  /**
   * A WebSocket never drops a message. As in TCP, a lost one is sent again a round trip later, and
   * holds up all that follow it. So loss shows as stalls, which `Stats.delayMs` grows to bridge.
   */
  readonly lossPercent?: number;
}

/** The part of a WebSocket that the client uses. */
export interface Socket {
  binaryType: string;
  send(bytes: Uint8Array): void;
  close(): void;
  addEventListener(type: "open", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "error", listener: (event: { type: string; message?: string }) => void): void;
  addEventListener(type: "close", listener: (event: { reason: string }) => void): void;
}

/** Keeps levels' meshes, so that each is downloaded once. A `Map` will do. */
export interface LevelCache {
  get(key: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
  set(key: string, mesh: Uint8Array): unknown;
}

export interface ConnectOptions {
  /** Such as "ws://127.0.0.1:7777/play". */
  readonly url: string | URL;
  readonly name?: string;
  /** The default is the token's room, or else "default". */
  readonly room?: string;
  /** The mode to open the room in, if this client is its first. */
  readonly mode?: string;
  readonly team?: string;
  readonly shipClass?: string;
  readonly token?: string;
  readonly spectate?: boolean;
  /**
   * An earlier client's `ticket`, to take over its ship, as after a reload. If that session is
   * over, the client joins afresh with the other options.
   */
  readonly ticket?: string;
  /** "plain" asks for every pose in every snapshot. The default is "compact". */
  readonly encoding?: "compact" | "plain";
  /** False draws the player's ship in the past, like the others. */
  readonly predict?: boolean;
  readonly net?: NetConditions;
  readonly levelCache?: LevelCache;
  /** Told of a level's download, from 0 to 1, before `connect` resolves. */
  readonly onProgress?: (share: number) => void;
  /** Gives up connecting. It has no effect later. */
  readonly signal?: AbortSignal;
  /** Where "homing-client/homing.wasm" is, if your bundler does not follow `import.meta.url`. */
  readonly wasm?: string | URL;
  /** Opens each connection in place of the platform, such as to trust a certificate in Node. */
  readonly openSocket?: (url: string) => Socket;
}

export interface Status {
  /** A lost connection is `resuming` for as long as the server keeps the ship. */
  readonly state: "connecting" | "playing" | "resuming" | "closed";
  /** Why the client is resuming or closed, or what the server announced, for a person to read. */
  readonly message: string;
  /** Once closed: a stable word such as "left", "unreachable", "kicked" or "shutting_down". */
  readonly closeReason: string;
  /** The one that the server chose. */
  readonly encoding: "compact" | "plain";
  /** From 0 up to 1 while the level's mesh is downloading. */
  readonly levelProgress: number;
}

/** A pilot's stick. What is left out is 0. The throttle runs from 0, the other axes from -1, to 1. */
export interface Controls {
  /** Positive lifts the nose. */
  readonly pitch?: number;
  /** Positive turns right. */
  readonly yaw?: number;
  /** Positive dips the right wing. */
  readonly roll?: number;
  readonly throttle?: number;
  readonly strafeRight?: number;
  readonly strafeUp?: number;
  readonly boost?: boolean;
  /** A bit for each of 16 buttons. The lowest is `boost`, and the others are up to the rules. */
  readonly buttons?: number;
}

export interface FireOptions {
  /** An index into `Room.weapons`. The default is 0. */
  readonly weapon?: number;
  /** The direction that the missile leaves in. The default is the ship's nose. */
  readonly aim?: Vec3;
  /** The ship to chase. */
  readonly target?: number;
  /** An enemy missile to chase instead, for a weapon that `intercepts`. */
  readonly targetMissile?: number;
}

export type Refusal =
  | "bad_aim"
  | "unknown_weapon"
  | "unknown_target"
  | "not_alive"
  | "cooldown"
  | "out_of_range"
  | "out_of_angle"
  | "obstructed"
  | "too_many_missiles"
  | "forbidden"
  | "stale"
  | "no_lock"
  | "empty"
  | "not_carried";

/** Every shot is accepted or refused once, and an accepted shot then ends once. */
export type ShotNews = { readonly shot: number } & (
  | { readonly kind: "accepted"; readonly firstMissile: number; readonly missiles: number }
  | { readonly kind: "refused"; readonly refusal: Refusal; readonly reason: string }
  | { readonly kind: "ended"; readonly hits: number }
);

/** Something that the room's rules said. It arrives once and in order. */
export interface Message {
  readonly tick: number;
  readonly kind: string;
  readonly data: Uint8Array;
  /** `data`, read as UTF-8. */
  readonly text: string;
}

/** A whole number beyond 2^53 is rounded. */
export type PropertyValue = boolean | number | string;

export interface Property {
  /** 0 for one of the room's. */
  readonly ship: number;
  readonly key: string;
  readonly value: PropertyValue;
}

export interface Lock {
  readonly ship: number;
  readonly weapon: number;
  /** 0 while the target is out of the weapon's sight, and 1 once locked. */
  readonly progress: number;
}

/** What a pilot's instruments show. Like the ship, it is predicted. */
export interface Cockpit {
  /** Its class's, or as the rules have tuned it. */
  readonly ship: ShipSpec;
  /** By weapon. `shots` is Infinity without a magazine, and `reloadSeconds` 0 unless reloading. */
  readonly ammunition: readonly { readonly shots: number; readonly reloadSeconds: number }[];
  /** One for each target given to `lock`. */
  readonly locks: readonly Lock[];
  /** Ships that are locking this one. */
  readonly warnings: readonly Lock[];
  /** Left of a boost that is burning. */
  readonly boostSeconds: number;
  /** Until the next can start. */
  readonly boostCooldown: number;
}

export interface Stats {
  readonly roundTripMs: number;
  readonly jitterMs: number;
  /** How far behind the arriving snapshots other ships are drawn. */
  readonly delayMs: number;
  /** How far the server's newest word moved the predicted ship. */
  readonly correctionMetres: number;
  /** Totals, without the WebSocket's own framing. */
  readonly bytesReceived: number;
  readonly bytesSent: number;
  /** Over the last second. */
  readonly bytesReceivedPerSecond: number;
  readonly bytesSentPerSecond: number;
  /** What the last frame's ships and missiles would cost if every snapshot held all their poses. */
  readonly fullSnapshotBytesPerSecond: number;
  readonly snapshots: number;
  readonly frames: number;
  /** Frames that had to extrapolate. */
  readonly starvedFrames: number;
  /** Times that the missiles flown here were compared with the server's, and times they differed. */
  readonly checksums: number;
  readonly checksumFailures: number;
  /** Taking over a `ticket` counts as one. */
  readonly resumes: number;
}

/** What `Client.on` can listen for, and what each listener is given. */
export interface ClientEvents {
  /** The status or the ticket has changed. */
  status: Status;
  /** The room has restarted in place, perhaps with another level. */
  room: Room;
  /** Given when the frames reach it, or on arrival while no frames are drawn. */
  message: Message;
  shot: ShotNews;
}
