// One visit to a room, over TCP with plain snapshots.

import { once } from 'node:events';
import { TLSSocket } from 'node:tls';

import { ByteBuffer } from 'flatbuffers';

import { CloseReason } from '../generated/homing/fb/close-reason';
import { Goodbye } from '../generated/homing/fb/goodbye';
import { MissileState } from '../generated/homing/fb/missile-state';
import { Parcel } from '../generated/homing/fb/parcel';
import { ServerBody } from '../generated/homing/fb/server-body';
import { ServerMessage } from '../generated/homing/fb/server-message';
import { ShipState } from '../generated/homing/fb/ship-state';
import { Snapshot } from '../generated/homing/fb/snapshot';
import { Update } from '../generated/homing/fb/update';
import { Welcome } from '../generated/homing/fb/welcome';
import { readFrames } from './frames';
import { GameMessage, MessageJoiner, Outbox, PropertyBook } from './game';
import {
  commandsFrame,
  Controls,
  FireCommand,
  GAME_PROTOCOL,
  helloFrame,
  Joining,
  leaveFrame,
  Received,
  Vector,
} from './messages';

const COMMANDS_INTERVAL_MS = 50;
const SILENCE_LIMIT_MS = 10_000;

export interface World {
  tick: bigint;
  ships: ShipState[];
  missiles: MissileState[];
}

export interface Listener {
  /** Called on joining, and again whenever the room restarts, which outdates all that was known. */
  onRoom?(welcome: Welcome): void;
  /** Called for each snapshot whose parts have all come. */
  onWorld?(world: World): void;
  /** Called once for each parcel, in order. */
  onParcel?(parcel: Parcel): void;
  /** Called once for each of the rules' messages, in order. */
  onMessage?(message: GameMessage): void;
  /** Called when any have changed. */
  onProperties?(properties: PropertyBook): void;
}

/** A FlatBuffers vector as an array. */
export function items<T>(length: number, item: (index: number) => T | null): T[] {
  return Array.from({ length }, (_, index) => item(index)).filter((each) => each !== null);
}

export class Session {
  /** 0 until the server has welcomed us. */
  ship = 0;
  controls: Controls = { pitch: 0, yaw: 0, roll: 0, throttle: 0 };
  properties = new PropertyBook();

  private readonly received: Received = { tick: 0n, parcels: 0n, restarted: 0n };
  private readonly outbox = new Outbox();
  private readonly joiner = new MessageJoiner();
  private protocol = 0;
  private world: World = { tick: -1n, ships: [], missiles: [] };
  private partsReceived = 0;
  private lastShot = 0n;
  private heartbeat?: NodeJS.Timeout;
  private leaving = false;
  private finished = false;

  constructor(private readonly socket: TLSSocket) {}

  /** Joins, and ends after leave() or with the match. Throws if anything else ends it first. */
  async play(joining: Joining, listener: Listener): Promise<void> {
    const silence = setTimeout(
      () => this.socket.destroy(new Error('the server has gone silent')),
      SILENCE_LIMIT_MS,
    );
    this.socket.write(helloFrame(joining));
    try {
      for await (const frame of readFrames(this.socket)) {
        silence.refresh();
        this.read(ServerMessage.getRootAsServerMessage(new ByteBuffer(frame)), listener);
        if (this.finished) {
          return;
        }
        if (this.leaving && this.outbox.isEmpty) {
          clearInterval(this.heartbeat);
          await once(this.socket.end(leaveFrame()), 'finish');
          return;
        }
      }
      throw new Error('the server closed the connection');
    } finally {
      clearTimeout(silence);
      clearInterval(this.heartbeat);
    }
  }

  fire(weapon: number, aim: Vector, target: number): void {
    this.sendCommands({ id: ++this.lastShot, weapon, aim, target });
  }

  /** Whether a message must wait, for the Welcome or for the server to take earlier ones. */
  get mustWait(): boolean {
    return this.protocol === 0 || this.outbox.isFull;
  }

  /** Sends the rules a message, which arrives once and in order. Throws if it cannot be sent. */
  send(kind: string, data: Uint8Array): void {
    if (this.protocol < GAME_PROTOCOL) {
      throw new Error(this.protocol === 0 ? 'not in a room yet' : 'the server is too old');
    }
    this.outbox.add(kind, data);
  }

  /** Leaves as soon as the server has every message. */
  leave(): void {
    this.leaving = true;
  }

  private sendCommands(shot?: FireCommand): void {
    this.socket.write(commandsFrame(this.received, this.controls, this.outbox.choose(), shot));
  }

  private read(message: ServerMessage, listener: Listener): void {
    switch (message.bodyType()) {
      case ServerBody.Welcome:
        this.readWelcome(message.body(new Welcome()) as Welcome, listener);
        break;
      case ServerBody.Update:
        this.readUpdate(message.body(new Update()) as Update, listener);
        break;
      case ServerBody.Goodbye:
        this.readGoodbye(message.body(new Goodbye()) as Goodbye);
    }
  }

  private readWelcome(welcome: Welcome, listener: Listener): void {
    this.ship = welcome.ship();
    this.protocol = welcome.version();
    this.received.restarted = welcome.restarted();
    this.properties = new PropertyBook();
    this.heartbeat ??= setInterval(() => this.sendCommands(), COMMANDS_INTERVAL_MS);
    listener.onRoom?.(welcome);
  }

  private readGoodbye(goodbye: Goodbye): void {
    if (goodbye.reason() !== CloseReason.Finished) {
      throw new Error(goodbye.text() ?? 'the server left');
    }
    this.finished = true;
  }

  private readUpdate(update: Update, listener: Listener): void {
    if (update.tick() > this.received.tick) {
      this.received.tick = update.tick();
    }
    this.outbox.acknowledge(update.pieceReceived());
    for (const parcel of items(update.parcelsLength(), (i) => update.parcels(i))) {
      if (parcel.number() === this.received.parcels + 1n) {
        this.received.parcels = parcel.number();
        this.readParcel(parcel, listener);
      }
    }
    const part = update.snapshot();
    if (part !== null && this.isSinceRestart(part.tick())) {
      this.readSnapshotPart(part, listener);
    }
  }

  /** Messages outlast a restart. News of the world before it does not. */
  private isSinceRestart(tick: bigint): boolean {
    return this.received.restarted === 0n || tick > this.received.restarted;
  }

  private readParcel(parcel: Parcel, listener: Listener): void {
    for (const piece of items(parcel.piecesLength(), (i) => parcel.pieces(i))) {
      const message = this.joiner.add(piece);
      if (message !== undefined) {
        listener.onMessage?.(message);
      }
    }
    const change = parcel.properties();
    if (change !== null && this.isSinceRestart(change.tick()) && this.properties.add(change)) {
      listener.onProperties?.(this.properties);
    }
    listener.onParcel?.(parcel);
  }

  private readSnapshotPart(part: Snapshot, listener: Listener): void {
    if (part.tick() !== this.world.tick) {
      this.world = { tick: part.tick(), ships: [], missiles: [] };
      this.partsReceived = 0;
    }
    this.world.ships.push(...items(part.shipsLength(), (i) => part.ships(i)));
    this.world.missiles.push(...items(part.missilesLength(), (i) => part.missiles(i)));
    if (++this.partsReceived === part.parts()) {
      listener.onWorld?.(this.world);
    }
  }
}
