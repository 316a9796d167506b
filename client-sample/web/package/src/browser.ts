// "#platform" everywhere but in Node.

import type { Socket } from "./types.js";

export function openSocket(url: string): Socket {
  return new WebSocket(url);
}

export async function read(url: string | URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`the answer was HTTP ${response.status}`);
  }
  return response.arrayBuffer();
}
