// A game's own messages and properties. A message travels in pieces, in order, both ways.

import { MessagePiece } from '../generated/homing/fb/message-piece';
import { Properties } from '../generated/homing/fb/properties';

const MAX_KIND_BYTES = 32;
const MAX_MESSAGE_BYTES = 4096;
const MAX_UNRECEIVED_MESSAGES = 256;
const MAX_PIECE_BYTES = 384;

/** What one Commands spends on pieces, and the most that FlatBuffers adds to each. */
const PIECES_BUDGET_BYTES = 1000;
const PIECE_OVERHEAD_BYTES = 64;

export interface GameMessage {
  tick: bigint;
  kind: string;
  data: Buffer;
}

export interface Piece {
  /** Only a message's last piece has it. */
  kind?: string;
  data: Uint8Array;
}

/** Consecutive pieces, and the number of the first. */
export interface Pieces {
  first: number;
  pieces: Piece[];
}

export type Value = boolean | bigint | number | string;

/** The server leaves pieces that come too fast, so each is repeated until it says that it has it. */
export class Outbox {
  private readonly unreceived: Piece[] = [];
  private first = 1;

  get isEmpty(): boolean {
    return this.unreceived.length === 0;
  }

  get isFull(): boolean {
    const messages = this.unreceived.filter((piece) => piece.kind !== undefined);
    return messages.length >= MAX_UNRECEIVED_MESSAGES;
  }

  /** Throws a RangeError for a message beyond the limits, for which the server would hang up. */
  add(kind: string, data: Uint8Array): void {
    const kindBytes = Buffer.from(kind);
    const hasControl = kindBytes.some((byte) => byte < 0x20 || byte === 0x7f);
    if (kindBytes.length === 0 || kindBytes.length > MAX_KIND_BYTES || hasControl) {
      throw new RangeError(`a kind must have 1 to ${MAX_KIND_BYTES} bytes, and no control character`);
    }
    if (data.length > MAX_MESSAGE_BYTES) {
      throw new RangeError(`a message may hold at most ${MAX_MESSAGE_BYTES} bytes`);
    }
    if (this.isFull) {
      throw new RangeError(`${MAX_UNRECEIVED_MESSAGES} messages are already on their way`);
    }
    let rest = Uint8Array.from(data);
    for (; rest.length > MAX_PIECE_BYTES; rest = rest.subarray(MAX_PIECE_BYTES)) {
      this.unreceived.push({ data: rest.subarray(0, MAX_PIECE_BYTES) });
    }
    this.unreceived.push({ kind, data: rest });
  }

  /** The numbers wrap at 32 bits, so an older acknowledgement looks like a very large one. */
  acknowledge(newest: number): void {
    const received = (newest + 1 - this.first) >>> 0;
    if (received <= this.unreceived.length) {
      this.unreceived.splice(0, received);
      this.first = (this.first + received) >>> 0;
    }
  }

  /** The oldest pieces, as many as one Commands holds. */
  choose(): Pieces {
    const pieces: Piece[] = [];
    let bytes = 0;
    for (const piece of this.unreceived) {
      bytes += PIECE_OVERHEAD_BYTES + MAX_KIND_BYTES + piece.data.length;
      if (bytes > PIECES_BUDGET_BYTES) {
        break;
      }
      pieces.push(piece);
    }
    return { first: this.first, pieces };
  }
}

export class MessageJoiner {
  private data = Buffer.alloc(0);

  /** Gives the message that `piece` ends, if it ends one. */
  add(piece: MessagePiece): GameMessage | undefined {
    const data = Buffer.concat([this.data, piece.dataArray() ?? new Uint8Array()]);
    if (data.length > MAX_MESSAGE_BYTES) {
      throw new Error(`the server sent a message of over ${MAX_MESSAGE_BYTES} bytes`);
    }
    this.data = piece.more() ? data : Buffer.alloc(0);
    return piece.more() ? undefined : { tick: piece.tick(), kind: piece.kind() ?? '', data };
  }
}

export class PropertyBook {
  private readonly byShip = new Map<number, Map<string, Value>>();
  private waiting: Properties[] = [];

  /** A ship's, or without one the room's. */
  of(ship = 0): ReadonlyMap<string, Value> {
    return this.byShip.get(ship) ?? new Map<string, Value>();
  }

  /** Changes that belong together are applied together. Returns whether that has now happened. */
  add(change: Properties): boolean {
    if (change.fresh()) {
      this.waiting = [];
    }
    this.waiting.push(change);
    if (change.more()) {
      return false;
    }
    this.waiting.splice(0).forEach((each) => this.apply(each));
    return true;
  }

  private apply(change: Properties): void {
    if (change.fresh()) {
      this.byShip.clear();
    }
    for (let i = 0; i < change.changedLength(); i++) {
      const property = change.changed(i)!;
      const values = this.byShip.get(property.ship()) ?? new Map<string, Value>();
      const value = property.flag() ?? property.whole() ?? property.number() ?? property.text();
      if (value === null) {
        values.delete(property.key() ?? '');
      } else {
        values.set(property.key() ?? '', value);
      }
      if (values.size === 0) {
        this.byShip.delete(property.ship());
      } else {
        this.byShip.set(property.ship(), values);
      }
    }
  }
}
