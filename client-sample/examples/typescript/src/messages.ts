// The frames that a client sends.

import { Builder } from 'flatbuffers';

import { ClientBody } from '../generated/homing/fb/client-body';
import { ClientMessage } from '../generated/homing/fb/client-message';
import { Commands } from '../generated/homing/fb/commands';
import { Hello } from '../generated/homing/fb/hello';
import { Leave } from '../generated/homing/fb/leave';
import { Shot } from '../generated/homing/fb/shot';
import { Stick } from '../generated/homing/fb/stick';

const PROTOCOL_VERSION = 1;

export type Vector = [x: number, y: number, z: number];

/** The turns run from -1 to 1, and the throttle from 0 to 1. */
export interface Controls {
  pitch: number;
  yaw: number;
  roll: number;
  throttle: number;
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
}

function toFrame(builder: Builder, type: ClientBody, body: number): Uint8Array {
  builder.finishSizePrefixed(ClientMessage.createClientMessage(builder, type, body));
  return builder.asUint8Array();
}

/** Without a motion version it asks for plain snapshots. */
export function helloFrame(name: string): Uint8Array {
  const builder = new Builder();
  const nameOffset = builder.createString(name);
  Hello.startHello(builder);
  Hello.addVersion(builder, PROTOCOL_VERSION);
  Hello.addName(builder, nameOffset);
  return toFrame(builder, ClientBody.Hello, Hello.endHello(builder));
}

export function commandsFrame(received: Received, stick: Controls, shot?: FireCommand): Uint8Array {
  const builder = new Builder();
  const turn = (value: number) => Math.round(Math.max(-1, Math.min(1, value)) * 127);
  const throttle = Math.round(Math.max(0, Math.min(1, stick.throttle)) * 255);
  Commands.startInputsVector(builder, 1);
  Stick.createStick(builder, turn(stick.pitch), turn(stick.yaw), turn(stick.roll), throttle);
  const inputs = builder.endVector();

  Commands.startShotsVector(builder, shot ? 1 : 0);
  if (shot) {
    Shot.createShot(builder, shot.id, 0n, received.tick, ...shot.aim, shot.target, shot.weapon);
  }
  const shots = builder.endVector();

  Commands.startCommands(builder);
  Commands.addTickReceived(builder, received.tick);
  Commands.addParcelsReceived(builder, received.parcels);
  Commands.addInputs(builder, inputs);
  Commands.addShots(builder, shots);
  return toFrame(builder, ClientBody.Commands, Commands.endCommands(builder));
}

export function leaveFrame(): Uint8Array {
  const builder = new Builder();
  return toFrame(builder, ClientBody.Leave, Leave.createLeave(builder));
}
