import type {
  ClientEvents, Cockpit, ConnectOptions, Controls, FireOptions, NetConditions, Property,
  PropertyValue, Stats, Status,
} from "./types.js";
import type { Frame, Room, RosterEntry, Ships } from "./world.js";

/** The server could not be reached, or said no. `message` is for a person to read. */
export declare class HomingError extends Error {
  /** A stable word such as "unreachable", "bad_token", "room_full" or "too_large". */
  readonly reason: string;
}

/** Joins a room. Resolves once it has the level and can play, or rejects with a `HomingError`. */
export declare function connect(options: ConnectOptions): Promise<Client>;

/** A player or spectator in a room. It keeps its connection alive by itself, frames or none. */
export declare class Client {
  /** The player's ship. 0 for a spectator. */
  readonly shipId: number;
  readonly status: Status;
  /** The same object until the room restarts. */
  readonly room: Room;
  /** A secret that lets `connect` take over this session. Save it now and at each "status". */
  readonly ticket: string;

  /** Returns a function that removes the listener. */
  on<Type extends keyof ClientEvents>(type: Type, listener: (news: ClientEvents[Type]) => void): () => void;

  /** The world to draw now: other ships interpolated, the player's predicted, missiles flown. */
  frame(): Frame;
  /** The ships of the newest snapshot as it came, without interpolation or prediction. */
  newestShips(): Ships;
  /** Every ship and object by id. The same object until something in it changes. */
  roster(): ReadonlyMap<number, RosterEntry>;
  cockpit(): Cockpit;
  stats(): Stats;
  /** All that this client may know. The same array until one changes. */
  properties(): readonly Property[];
  /** One of the room's, or of a ship's. */
  property(key: string, ship?: number): PropertyValue | undefined;

  /** Holds until the next call. A button that is down in any call is down for at least a tick. */
  steer(controls: Controls): void;
  /** Says whom the player is locking with a weapon, and holds until the next call. */
  lock(weapon: number, targets: readonly number[]): void;
  /** Returns the shot's id. Undefined, with nothing sent, without a ship or while 64 are unanswered. */
  fire(options?: FireOptions): number | undefined;
  /** Asks for another class, which the ship gets while it is dead, if the rules allow it. */
  chooseClass(name: string): void;
  /** Sends the rules a message, which arrives once and in order. Throws a `HomingError` if it cannot. */
  send(kind: string, data?: string | Uint8Array): void;

  /** Replaces the simulated network, at any time. */
  simulate(net: NetConditions): void;
  /** Cuts the connection without a word, as a failing network would, and resumes after a pause. */
  drop(pauseMs?: number): void;
  /** Gives up the ship at once, and with it the ticket. Do not call it before a reload. */
  leave(): void;
}
