// "#platform" in Node, which has no WebSocket of its own before version 22.

import { readFile } from "node:fs/promises";
import WebSocket from "ws";
import type { Socket } from "./types.js";

export function openSocket(url: string): Socket {
  return new WebSocket(url, { perMessageDeflate: false });
}

export async function read(path: string | URL): Promise<BufferSource> {
  return new Uint8Array(await readFile(path));
}
