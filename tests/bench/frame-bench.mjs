// The web half of beside-native: a spectator of the npm package that draws 60 frames a second.
//   node frame-bench.mjs HOST:PORT WARM_UP_SECONDS SECONDS
// It prints the missiles in a frame, the bytes received a second, the milliseconds of CPU for a
// frame in the library's call and in the whole process, and the checksums compared and failed.

import { createRequire } from "node:module";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "../../client-sample/web/package/dist/node.js";

const WebSocket = createRequire(new URL("../../client-sample/web/package/", import.meta.url))("ws");
const [address, warmUp, seconds] = process.argv.slice(2);

// Bytes are counted under the WebSocket, so that they include its framing.
const connections = [];
const openSocket = (url) => new WebSocket(url).on("upgrade", ({ socket }) => connections.push(socket));
const bytesRead = () => connections.reduce((sum, socket) => sum + socket.bytesRead, 0);

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function draw(client, duration) {
  const end = performance.now() + 1000 * duration;
  const frames = { count: 0, missiles: 0, samplingMs: 0 };
  for (let due = performance.now(); due < end; due = Math.max(due + 1000 / 60, performance.now())) {
    await pause(due - performance.now());
    const before = cpuMs();
    frames.missiles += client.frame().missiles.count;
    frames.samplingMs += cpuMs() - before;
    frames.count++;
  }
  return frames;
}

const client = await connect({ url: `ws://${address}/play`, spectate: true, openSocket });
await draw(client, warmUp);

const [bytesBefore, cpuBefore] = [bytesRead(), cpuMs()];
const { count, missiles, samplingMs } = await draw(client, seconds);
if (client.status.state !== "playing") throw new Error(client.status.message);
const { checksums, checksumFailures } = client.stats();
console.log(missiles / count, (bytesRead() - bytesBefore) / seconds, samplingMs / count, (cpuMs() - cpuBefore) / count, checksums, checksumFailures);
client.leave();
