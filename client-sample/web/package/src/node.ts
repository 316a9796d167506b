// The entry point in Node, which has no WebSocket of its own before version 22.

import { readFile } from "node:fs/promises";
import WebSocket from "ws";
import { type Client, connectOn } from "./client.js";
import type { ConnectOptions, Socket } from "./types.js";

export * from "./index.js";

const MAX_REASON_LENGTH = 200;

function openSocket(url: string): Socket {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  // The server's refusal says why in a line of text, which `ws` would drop.
  socket.on("unexpected-response", (_, response) => {
    const fail = (why = ""): void => {
      socket.emit("error", new Error(`the answer was HTTP ${response.statusCode}${why && `: ${why}`}`));
      socket.terminate();
    };
    const isText = response.headers["content-type"]?.startsWith("text/plain");
    response.setEncoding("utf8").once("data", (text: string) => fail(isText ? text.slice(0, MAX_REASON_LENGTH).split("\n")[0] : ""));
    response.once("close", fail);
  });
  return socket;
}

async function read(path: string | URL): Promise<BufferSource> {
  return new Uint8Array(await readFile(path));
}

export function connect(options: ConnectOptions): Promise<Client> {
  return connectOn({ openSocket, read }, options);
}
