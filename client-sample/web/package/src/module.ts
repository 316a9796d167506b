// The WebAssembly module, and all that crosses to it. ../../wasm has the other end.

import { describe, HomingError } from "./error.js";
import type { Platform } from "./platform.js";

/** The functions of exports.cpp, without the client that each takes first. `now` is in ms. */
interface Exports {
  /** With the name, room, team, token, mode, class and ticket. */
  create: [now: number, spectate: boolean, isPlain: boolean, predict: boolean];
  socketOpened: [];
  /** With the bytes. */
  socketMessage: [now: number];
  /** With the reason. */
  socketClosed: [now: number];
  /** With the bytes. */
  cachedMesh: [];
  poll: [now: number, takesMessages: boolean];
  ticket: [];
  simulate: [latencyMs: number, jitterMs: number, lossPercent: number];
  drop: [now: number, pauseMs: number];
  leave: [];
  frame: [now: number];
  newestShips: [];
  room: [];
  sweep: [x: number, y: number, z: number, toX: number, toY: number, toZ: number, radius: number];
  roster: [];
  properties: [];
  /** With the key. */
  property: [ship: number];
  cockpit: [now: number];
  stats: [];
  steer: [pitch: number, yaw: number, roll: number, throttle: number, right: number, up: number, buttons: number];
  /** With the targets. */
  lock: [weapon: number];
  fire: [now: number, weapon: number, ship: number, missile: bigint, hasAim: boolean, x: number, y: number, z: number];
  chooseClass: [shipClass: number];
  /** With the kind and the data. */
  send: [];
}

/** What the module asks for. None of these may call it back. */
export interface Host {
  openSocket(): void;
  closeSocket(): void;
  sendToSocket(bytes: Uint8Array<ArrayBuffer>): void;
  lookUpMesh(key: string): void;
  storeMesh(key: string, packed: Uint8Array): void;
}

type Argument = string | Uint8Array;
type Functions = Record<keyof Exports, (...values: unknown[]) => number> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
};
interface TypedArrayClass {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): unknown;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Each address is fetched and compiled once. */
export async function compile(platform: Platform, url: string | URL): Promise<WebAssembly.Module> {
  const key = String(url);
  try {
    const module = compiled.get(key) ?? platform.read(url).then((bytes) => WebAssembly.compile(bytes));
    compiled.set(key, module);
    return await module;
  } catch (cause) {
    compiled.delete(key);
    throw new HomingError("no_wasm", `cannot load ${key} as WebAssembly with SIMD: ${describe(cause)}`, { cause });
  }
}

/** One instance of the module, which holds one client. */
export class Core {
  #functions!: Functions;
  #client = 0;
  #arguments: Uint8Array[] = [];
  #memory = new Uint8Array();
  readonly #stack: unknown[] = [];
  readonly #words = new Map<number, string>();
  readonly #keys = new Map<number, string>();
  readonly #reused = new Map<number, Uint8Array<ArrayBuffer>>();

  async start(module: WebAssembly.Module, host: Host, texts: Argument[], ...values: Exports["create"]): Promise<void> {
    // The C library would write here only as it aborts, which then throws in the caller.
    const badFile = (): number => 8;
    const instance = await WebAssembly.instantiate(module, {
      homing: this.#imports(host),
      wasi_snapshot_preview1: { fd_close: badFile, fd_seek: badFile, fd_write: badFile },
    });
    this.#functions = instance.exports as unknown as Functions;
    this.#functions._initialize();
    this.#client = this.with(...texts).#functions.create(...values);
  }

  /** Sets the text and bytes that go with the next call. */
  with(...items: Argument[]): this {
    this.#arguments = items.map((item) => (typeof item === "string" ? encoder.encode(item) : item));
    return this;
  }

  /** Returns the value that the function built, if any. */
  call<Name extends keyof Exports>(name: Name, ...values: Exports[Name]): unknown {
    this.#functions[name](this.#client, ...values);
    this.#arguments = [];
    return this.#stack.pop();
  }

  #bytes(address: number, size: number): Uint8Array<ArrayBuffer> {
    // Growing the memory empties every view of it.
    if (this.#memory.length === 0) {
      this.#memory = new Uint8Array(this.#functions.memory.buffer);
    }
    return this.#memory.subarray(address >>> 0, (address >>> 0) + size);
  }

  #text(address: number, size: number): string {
    return size === 0 ? "" : decoder.decode(this.#bytes(address, size));
  }

  /** Copies, because a view of the module's memory could be emptied while the game still reads it. */
  #arrayPusher(type: TypedArrayClass) {
    return (address: number, count: number, reuse: number): void => {
      const bytes = this.#bytes(address, count * type.BYTES_PER_ELEMENT);
      let copy = this.#reused.get(reuse);
      if (copy === undefined || copy.length < bytes.length) {
        copy = new Uint8Array(reuse === 0 ? bytes.length : 2 * bytes.length);
        if (reuse !== 0) this.#reused.set(reuse, copy);
      }
      copy.set(bytes);
      this.#stack.push(new type(copy.buffer, 0, count));
    };
  }

  #imports(host: Host): WebAssembly.ModuleImports {
    const stack = this.#stack;
    const remember = (literals: Map<number, string>, address: number, text: string): string => {
      literals.set(address, text);
      return text;
    };
    const camelCase = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    const keyOf = (hash: bigint): string => BigInt.asUintN(64, hash).toString(16).padStart(16, "0");

    return {
      pushNumber: (number: number) => stack.push(number),
      pushFlag: (flag: number) => stack.push(flag !== 0),
      pushText: (address: number, size: number) => stack.push(this.#text(address, size)),
      pushWord: (address: number, size: number) =>
        stack.push(this.#words.get(address) ?? remember(this.#words, address, this.#text(address, size))),
      pushObject: () => stack.push({}),
      pushList: () => stack.push([]),
      pushUint8s: this.#arrayPusher(Uint8Array),
      pushUint32s: this.#arrayPusher(Uint32Array),
      pushFloat32s: this.#arrayPusher(Float32Array),
      pushFloat64s: this.#arrayPusher(Float64Array),
      setField: (address: number, size: number) => {
        const key = this.#keys.get(address) ?? remember(this.#keys, address, camelCase(this.#text(address, size)));
        const value = stack.pop();
        (stack.at(-1) as Record<string, unknown>)[key] = value;
      },
      append: () => {
        const value = stack.pop();
        (stack.at(-1) as unknown[]).push(value);
      },
      argumentSize: (index: number) => this.#arguments[index].length,
      copyArgument: (index: number, address: number) => {
        this.#bytes(address, this.#arguments[index].length).set(this.#arguments[index]);
      },
      openSocket: () => host.openSocket(),
      closeSocket: () => host.closeSocket(),
      sendToSocket: (address: number, size: number) => host.sendToSocket(this.#bytes(address, size).slice()),
      lookUpMesh: (hash: bigint) => host.lookUpMesh(keyOf(hash)),
      storeMesh: (hash: bigint, address: number, size: number) => host.storeMesh(keyOf(hash), this.#bytes(address, size).slice()),
    };
  }
}
