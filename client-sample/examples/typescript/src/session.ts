// One visit to a room, over TCP with plain snapshots.

import { once } from 'node:events';
import { TLSSocket } from 'node:tls';

import { ByteBuffer } from 'flatbuffers';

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
import { commandsFrame, Controls, helloFrame, leaveFrame, Received, Vector } from './messages';

const COMMANDS_INTERVAL_MS = 50;
const SILENCE_LIMIT_MS = 10_000;

export interface World {
  tick: bigint;
  ships: ShipState[];
  missiles: MissileState[];
}

export interface Listener {
  /** Called for each snapshot whose parts have all come. */
  onWorld(world: World): void;
  /** Called once for each parcel, in order. */
  onParcel(parcel: Parcel): void;
}

/** A FlatBuffers vector as an array. */
export function items<T>(length: number, item: (index: number) => T | null): T[] {
  return Array.from({ length }, (_, index) => item(index)).filter((each) => each !== null);
}

export class Session {
  /** 0 until the server has welcomed us. */
  ship = 0;
  controls: Controls = { pitch: 0, yaw: 0, roll: 0, throttle: 0 };

  private readonly received: Received = { tick: 0n, parcels: 0n };
  private world: World = { tick: -1n, ships: [], missiles: [] };
  private partsReceived = 0;
  private lastShot = 0n;
  private heartbeat?: NodeJS.Timeout;
  private leaving = false;

  constructor(private readonly socket: TLSSocket) {}

  /** Joins, and ends after leave(). Throws if the server or the network ends it first. */
  async play(name: string, listener: Listener): Promise<void> {
    const silence = setTimeout(
      () => this.socket.destroy(new Error('the server has gone silent')),
      SILENCE_LIMIT_MS,
    );
    this.socket.write(helloFrame(name));
    try {
      for await (const frame of readFrames(this.socket)) {
        silence.refresh();
        this.read(ServerMessage.getRootAsServerMessage(new ByteBuffer(frame)), listener);
        if (this.leaving) {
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
    const shot = { id: ++this.lastShot, weapon, aim, target };
    this.socket.write(commandsFrame(this.received, this.controls, shot));
  }

  leave(): void {
    this.leaving = true;
    clearInterval(this.heartbeat);
  }

  private read(message: ServerMessage, listener: Listener): void {
    switch (message.bodyType()) {
      case ServerBody.Welcome:
        this.ship = (message.body(new Welcome()) as Welcome).ship();
        this.heartbeat ??= setInterval(
          () => this.socket.write(commandsFrame(this.received, this.controls)),
          COMMANDS_INTERVAL_MS,
        );
        break;
      case ServerBody.Update:
        this.readUpdate(message.body(new Update()) as Update, listener);
        break;
      case ServerBody.Goodbye:
        throw new Error((message.body(new Goodbye()) as Goodbye).text() ?? 'the server left');
    }
  }

  private readUpdate(update: Update, listener: Listener): void {
    if (update.tick() > this.received.tick) {
      this.received.tick = update.tick();
    }
    for (const parcel of items(update.parcelsLength(), (i) => update.parcels(i))) {
      if (parcel.number() === this.received.parcels + 1n) {
        this.received.parcels = parcel.number();
        listener.onParcel(parcel);
      }
    }
    const part = update.snapshot();
    if (part !== null) {
      this.readSnapshotPart(part, listener);
    }
  }

  private readSnapshotPart(part: Snapshot, listener: Listener): void {
    if (part.tick() !== this.world.tick) {
      this.world = { tick: part.tick(), ships: [], missiles: [] };
      this.partsReceived = 0;
    }
    this.world.ships.push(...items(part.shipsLength(), (i) => part.ships(i)));
    this.world.missiles.push(...items(part.missilesLength(), (i) => part.missiles(i)));
    if (++this.partsReceived === part.parts()) {
      listener.onWorld(this.world);
    }
  }
}
