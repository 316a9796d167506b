import { Connection, type News } from "./connection.js";
import { HomingError, within } from "./error.js";
import { compile, type Core } from "./module.js";
import type { Platform } from "./platform.js";
import { type ShipColumns, shipsOf } from "./ships.js";
import type {
  ClientEvents, Cockpit, ConnectOptions, Controls, FireOptions, NetConditions, Property,
  PropertyValue, Stats, Status,
} from "./types.js";
import type { Frame, Room, RosterEntry, Ships, Vec3 } from "./world.js";

const MAX_WEAPON = 255;
const MAX_METRES = 1e6;
const MAX_SHIP = 2 ** 32 - 1;

/** @internal */
export async function connectOn(platform: Platform, options: ConnectOptions): Promise<Client> {
  const { name = "pilot", room = "", team = "", token = "", mode = "", shipClass = "", signal } = options;
  if (!/^(ws|http)s?:\/\//i.test(String(options.url))) {
    throw new TypeError(`url must be a whole address, such as "ws://127.0.0.1:7777/play", and is "${String(options.url)}"`);
  }
  const ticket = Uint8Array.from(options.ticket?.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const module = await compile(platform, options.wasm ?? new URL("./homing.wasm", import.meta.url));
  const connection = new Connection(platform, options);
  await connection.core.start(
    module, connection, [name, room, team, token, mode, shipClass, ticket],
    performance.now(), options.spectate ?? false, options.encoding === "plain", options.predict ?? true,
  );
  simulate(connection.core, options.net ?? {});
  signal?.throwIfAborted();

  const giveUp = (): void => connection.poll(() => connection.core.call("leave"));
  signal?.addEventListener("abort", giveUp);
  return new Promise<Client>((resolve, reject) => {
    let progress = 1;
    connection.onCrash = (message) => reject(new HomingError("crashed", message));
    connection.onNews = (news) => {
      const { state, closeReason, message, levelProgress } = news.status;
      if (levelProgress !== progress) {
        progress = levelProgress;
        queueMicrotask(() => options.onProgress?.(levelProgress));
      }
      if (state === "closed") {
        reject(signal?.aborted ? (signal.reason as Error) : new HomingError(closeReason, message));
      } else if (state === "playing") {
        resolve(new Client(connection, news));
      }
    };
    connection.poll();
  }).finally(() => signal?.removeEventListener("abort", giveUp));
}

function simulate(core: Core, { latencyMs = 0, jitterMs = 0, lossPercent = 0 }: NetConditions): void {
  core.call("simulate", within("latencyMs", latencyMs, 10000), within("jitterMs", jitterMs, 10000), within("lossPercent", lossPercent, 100));
}

function coordinatesOf({ x, y, z }: Vec3): [number, number, number] {
  return [within("x", x, MAX_METRES, -MAX_METRES), within("y", y, MAX_METRES, -MAX_METRES), within("z", z, MAX_METRES, -MAX_METRES)];
}

type Listeners = { [Type in keyof ClientEvents]: Set<(news: ClientEvents[Type]) => void> };

/** A player or spectator in a room. It keeps its connection alive by itself, frames or none. */
export class Client {
  readonly #connection: Connection;
  readonly #core: Core;
  readonly #listeners: Listeners = { status: new Set(), room: new Set(), message: new Set(), shot: new Set() };
  #news: News;
  #status: Status;
  #room: Room;
  #roster: ReadonlyMap<number, RosterEntry> = new Map();
  #properties: readonly Property[] = [];
  /** The last second's byte counts, oldest first. */
  readonly #traffic: { at: number; received: number; sent: number }[] = [];

  /** @internal */
  constructor(connection: Connection, news: News) {
    this.#connection = connection;
    this.#core = connection.core;
    this.#news = news;
    this.#status = news.status;
    this.#room = this.#core.call("room") as Room;
    connection.onNews = (next) => this.#take(next);
    connection.onCrash = (message) => this.#setStatus({ ...this.#status, state: "closed", closeReason: "crashed", message });
  }

  /** The player's ship. 0 for a spectator. */
  get shipId(): number {
    return this.#news.ship;
  }

  get status(): Status {
    return this.#status;
  }

  /** The same object until the room restarts. */
  get room(): Room {
    return this.#room;
  }

  /** A secret that lets `connect` take over this session. Save it now and at each "status". */
  get ticket(): string {
    return Array.from(this.#core.call("ticket") as Uint8Array, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** Returns a function that removes the listener. Messages wait for their first listener. */
  on<Type extends keyof ClientEvents>(type: Type, listener: (news: ClientEvents[Type]) => void): () => void {
    this.#listeners[type].add(listener);
    if (type === "message") {
      this.#connection.takesMessages = true;
      this.#connection.pollSoon();
    }
    return () => void this.#listeners[type].delete(listener);
  }

  /** The world to draw now: other ships interpolated, the player's predicted, missiles flown. */
  frame(): Frame {
    const frame = this.#core.call("frame", performance.now()) as Omit<Frame, "own" | "ships"> & { ships: ShipColumns };
    const ships = shipsOf(frame.ships);
    this.#connection.pollSoon(); // For the messages that this frame has reached.
    return { ...frame, ships, own: ships.get(this.shipId) };
  }

  /** The ships of the newest snapshot as it came, without interpolation or prediction. */
  newestShips(): Ships {
    return shipsOf(this.#core.call("newestShips") as ShipColumns);
  }

  /** The share of the way at which a moving ball first touches the level's obstacles. 1 if none. */
  sweep(from: Vec3, to: Vec3, radius = 0): number {
    return this.#core.call("sweep", ...coordinatesOf(from), ...coordinatesOf(to), within("radius", radius, MAX_METRES)) as number;
  }

  /** Every ship and object by id. The same object until something in it changes. */
  roster(): ReadonlyMap<number, RosterEntry> {
    const changed = this.#core.call("roster") as RosterEntry[] | undefined;
    if (changed) this.#roster = new Map(changed.map((entry) => [entry.id, entry]));
    return this.#roster;
  }

  cockpit(): Cockpit {
    return this.#core.call("cockpit", performance.now()) as Cockpit;
  }

  stats(): Stats {
    const totals = this.#core.call("stats") as Omit<Stats, "bytesReceivedPerSecond" | "bytesSentPerSecond">;
    const { at, received, sent } = this.#traffic.at(0) ?? { at: 0, received: totals.bytesReceived, sent: totals.bytesSent };
    const seconds = Math.max((performance.now() - at) / 1000, 1);
    return {
      ...totals,
      bytesReceivedPerSecond: (totals.bytesReceived - received) / seconds,
      bytesSentPerSecond: (totals.bytesSent - sent) / seconds,
    };
  }

  /** All that this client may know. The same array until one changes. */
  properties(): readonly Property[] {
    return (this.#properties = (this.#core.call("properties") as Property[] | undefined) ?? this.#properties);
  }

  /** One of the room's, or of a ship's. */
  property(key: string, ship = 0): PropertyValue | undefined {
    return this.#core.with(key).call("property", ship) as PropertyValue | undefined;
  }

  /** Holds until the next call. A button that is down in any call is down for at least a tick. */
  steer(controls: Controls): void {
    const { pitch = 0, yaw = 0, roll = 0, throttle = 0, strafeRight = 0, strafeUp = 0, buttons = 0 } = controls;
    this.#core.call("steer", pitch, yaw, roll, throttle, strafeRight, strafeUp, buttons | (controls.boost ? 1 : 0));
  }

  /** Says whom the player is locking with a weapon, and holds until the next call. */
  lock(weapon: number, targets: readonly number[]): void {
    this.#core.with(new Uint8Array(Uint32Array.from(targets).buffer)).call("lock", within("weapon", weapon, MAX_WEAPON));
  }

  /** Returns the shot's id. Undefined, with nothing sent, without a ship or while 64 are unanswered. */
  fire({ weapon = 0, aim, target = 0, targetMissile = 0 }: FireOptions = {}): number | undefined {
    const shot = this.#core.call(
      "fire", performance.now(), within("weapon", weapon, MAX_WEAPON), within("target", target, MAX_SHIP),
      BigInt(targetMissile), aim !== undefined, aim?.x ?? 0, aim?.y ?? 0, aim?.z ?? 0,
    ) as number;
    this.#connection.pollSoon();
    return shot || undefined;
  }

  /** Asks for another class, which the ship gets while it is dead, if the rules allow it. */
  chooseClass(name: string): void {
    const names = this.#room.classes.map((shipClass) => shipClass.name);
    if (!names.includes(name)) {
      throw new HomingError("bad_name", `the room has no class "${name}"; it has ${names.join(", ") || "none"}`);
    }
    this.#core.call("chooseClass", names.indexOf(name) + 1);
  }

  /** Sends the rules a message, which arrives once and in order. Throws a `HomingError` if it cannot. */
  send(kind: string, data: string | Uint8Array = ""): void {
    const rejection = this.#core.with(kind, data).call("send") as { reason: string; message: string } | undefined;
    if (rejection) throw new HomingError(rejection.reason, rejection.message);
    this.#connection.pollSoon();
  }

  /** Replaces the simulated network, at any time. */
  simulate(net: NetConditions): void {
    simulate(this.#core, net);
  }

  /** Cuts the connection without a word, as a failing network would, and resumes after a pause. */
  drop(pauseMs = 0): void {
    this.#core.call("drop", performance.now(), within("pauseMs", pauseMs, 3600000));
    this.#connection.poll();
  }

  /** Gives up the ship at once, and with it the ticket. Do not call it before a reload. */
  leave(): void {
    this.#connection.poll(() => this.#core.call("leave"));
  }

  #take(news: News): void {
    const before = this.#news;
    this.#news = news;
    this.#countTraffic(news);
    if (news.restarts !== before.restarts) {
      this.#room = this.#core.call("room") as Room;
      this.#roster = new Map();
      this.#tell("room", this.#room);
    }
    for (const shot of news.shots) this.#tell("shot", shot);
    for (const message of news.messages) this.#tell("message", message);
    this.#setStatus(news.status);
  }

  #setStatus(status: Status): void {
    if ((Object.keys(status) as (keyof Status)[]).some((key) => status[key] !== this.#status[key])) {
      this.#status = status;
      this.#tell("status", status);
    }
  }

  #countTraffic({ bytesReceived, bytesSent }: News): void {
    const at = performance.now();
    this.#traffic.push({ at, received: bytesReceived, sent: bytesSent });
    while (this.#traffic.length > 1 && at - this.#traffic[1].at >= 1000) this.#traffic.shift();
  }

  /** Each in a microtask, so that a listener may call the client, and may throw. */
  #tell<Type extends keyof ClientEvents>(type: Type, news: ClientEvents[Type]): void {
    const listeners = this.#listeners[type];
    for (const listener of listeners) {
      queueMicrotask(() => listeners.has(listener) && listener(news));
    }
  }
}
