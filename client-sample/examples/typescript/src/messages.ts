// The frames that a client sends.

import { Builder } from 'flatbuffers';

import { ClientBody } from '../generated/homing/fb/client-body';
import { ClientMessage } from '../generated/homing/fb/client-message';
import { Commands } from '../generated/homing/fb/commands';
import { Hello } from '../generated/homing/fb/hello';
import { Leave } from '../generated/homing/fb/leave';
import { Locking } from '../generated/homing/fb/locking';
import { MessagePiece } from '../generated/homing/fb/message-piece';
import { Shot } from '../generated/homing/fb/shot';
import { Stick } from '../generated/homing/fb/stick';
import { StickExtra } from '../generated/homing/fb/stick-extra';
import { Piece, Pieces } from './game';

const OLDEST_PROTOCOL = 1;

/** The first with messages, properties and restarts, and the newest that this client speaks. */
export const GAME_PROTOCOL = 2;

export type Vector = [x: number, y: number, z: number];

/** The throttle runs from 0 to 1, and the other axes from -1 to 1. */
export interface Controls {
  pitch: number;
  yaw: number;
  roll: number;
  throttle: number;
  strafeRight?: number;
  strafeUp?: number;
  /** A bit for each of the 16 that is down. The first boosts. */
  buttons?: number;
  /** A weapon with `lock_seconds` fires only at ships that have been named here for that long. */
  locking?: { weapon: number; targets: number[] };
}

export interface FireCommand {
  id: bigint;
  weapon: number;
  aim: Vector;
  target: number;
}

export interface Received {
  tick: bigint;
  parcels: bigint;
  /** From the newest Welcome. The server takes no stick that was meant for the room before. */
  restarted: bigint;
}

export interface Joining {
  name: string;
  /** The mode to open the room in, if this client is its first. */
  mode?: string;
}

function toFrame(builder: Builder, type: ClientBody, body: number): Uint8Array {
  builder.finishSizePrefixed(ClientMessage.createClientMessage(builder, type, body));
  return builder.asUint8Array();
}

/** Without a motion version it asks for plain snapshots. */
export function helloFrame({ name, mode = '' }: Joining): Uint8Array {
  const builder = new Builder();
  const nameOffset = builder.createString(name);
  const modeOffset = builder.createString(mode);
  Hello.startHello(builder);
  Hello.addVersion(builder, OLDEST_PROTOCOL);
  Hello.addNewestVersion(builder, GAME_PROTOCOL);
  Hello.addName(builder, nameOffset);
  Hello.addMode(builder, modeOffset);
  return toFrame(builder, ClientBody.Hello, Hello.endHello(builder));
}

function writePiece(builder: Builder, { kind, data }: Piece): number {
  const kindOffset = builder.createString(kind ?? '');
  const dataOffset = MessagePiece.createDataVector(builder, data);
  return MessagePiece.createMessagePiece(builder, 0n, kindOffset, dataOffset, kind === undefined);
}

export function commandsFrame(
  received: Received,
  stick: Controls,
  unreceived: Pieces,
  shot?: FireCommand,
): Uint8Array {
  const builder = new Builder();
  const turn = (value: number) => Math.round(Math.max(-1, Math.min(1, value)) * 127);
  const throttle = Math.round(Math.max(0, Math.min(1, stick.throttle)) * 255);
  Commands.startInputsVector(builder, 1);
  Stick.createStick(builder, turn(stick.pitch), turn(stick.yaw), turn(stick.roll), throttle);
  const inputs = builder.endVector();

  const { strafeRight = 0, strafeUp = 0, buttons = 0 } = stick;
  Commands.startInputExtrasVector(builder, 1);
  StickExtra.createStickExtra(builder, turn(strafeRight), turn(strafeUp), buttons);
  const extras = builder.endVector();

  const targets = Locking.createTargetsVector(builder, stick.locking?.targets ?? []);
  const locking = Locking.createLocking(builder, stick.locking?.weapon ?? 0, targets, 0);

  Commands.startShotsVector(builder, shot ? 1 : 0);
  if (shot) {
    Shot.createShot(builder, shot.id, 0n, received.tick, ...shot.aim, shot.target, shot.weapon);
  }
  const shots = builder.endVector();

  const written = unreceived.pieces.map((piece) => writePiece(builder, piece));
  const pieces = Commands.createPiecesVector(builder, written);

  Commands.startCommands(builder);
  Commands.addTickReceived(builder, received.tick);
  Commands.addParcelsReceived(builder, received.parcels);
  Commands.addInputs(builder, inputs);
  Commands.addInputExtras(builder, extras);
  Commands.addLocking(builder, locking);
  Commands.addShots(builder, shots);
  Commands.addRestarted(builder, received.restarted);
  Commands.addFirstPiece(builder, unreceived.first);
  Commands.addPieces(builder, pieces);
  return toFrame(builder, ClientBody.Commands, Commands.endCommands(builder));
}

export function leaveFrame(): Uint8Array {
  const builder = new Builder();
  return toFrame(builder, ClientBody.Leave, Leave.createLeave(builder));
}
