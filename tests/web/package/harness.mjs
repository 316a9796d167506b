// A real server for each test, and clients of the package as it was last built.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect } from "../../../client-sample/web/package/dist/node.js";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const bin = process.env.HOMING_BIN ?? `${root}/build/release/bin`;

/** Gives the condition's first true value. */
export async function until(what, condition) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await pause(16)) {
    const result = await condition();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Each of `settings` is as `--set` takes it. The server and its clients end with the test. */
export async function startServer(test, { config, settings = [] } = {}) {
  const flags = ["--port", 0, "--admin-port", 0, "--threads", 1, ...(config ? ["--config", config] : [])];
  const child = spawn(`${bin}/homing-server`, [...flags, ...settings.flatMap((setting) => ["--set", setting])]);
  const clients = [];
  test.after(() => {
    for (const client of clients) client.leave();
    child.kill("SIGKILL");
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [, address] = await until("the server to listen", () => {
    assert.equal(child.exitCode, null, log);
    return /listening on (127\.0\.0\.1:\d+) /.exec(log);
  });
  const url = `ws://${address}/play`;
  async function join(options = {}) {
    const client = await connect({ url, ...options });
    clients.push(client);
    return client;
  }
  return { address, url, join, child };
}

/** A list that grows with each such event of the client's. */
export function heard(client, type) {
  const all = [];
  client.on(type, (news) => all.push(news));
  return all;
}

export function ownShip(client) {
  return until("a ship to fly", () => client.frame().own);
}

export function assertNear(actual, expected, tolerance = 0.01) {
  const distance = Math.hypot(actual.x - expected[0], actual.y - expected[1], actual.z - expected[2]);
  assert.ok(distance <= tolerance, `${JSON.stringify(actual)} is not near ${expected}`);
}
