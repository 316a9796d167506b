// Joining, being refused, and coming back.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import test from "node:test";
import { connect } from "../../../client-sample/web/package/dist/node.js";
import { heard, ownShip, root, startServer, until } from "./harness.mjs";

const WebSocket = createRequire(`${root}/client-sample/web/package/`)("ws");
const echo = { settings: [`rules.script=${root}/tests/end-to-end/echo-game/rules.lua`] };

/** Something other than the game, on a port of our own. */
async function startStranger(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { server, url: `ws://127.0.0.1:${server.address().port}/play` };
}

test("a refusal has the server's reason and words", async (t) => {
  const server = await startServer(t, { settings: ["limits.players_per_room=1"] });
  await assert.rejects(server.join({ mode: "tennis" }), { name: "HomingError", message: /no such mode/ });
  await server.join();
  await assert.rejects(server.join(), { reason: "room_full" });
  const guarded = await startServer(t, { settings: [`auth.secret=${"x".repeat(32)}`] });
  await assert.rejects(guarded.join({ token: "a.b.c" }), { reason: "bad_token" });
});

test("what cannot be reached is named, with the cause", async (t) => {
  const failsWith = (options, message) => assert.rejects(connect(options), { reason: "unreachable", message });
  const { server, url } = await startStranger(t, (_, response) => response.writeHead(403, { "Content-Type": "text/plain" }).end("go away\n"));
  await failsWith({ url }, `cannot reach ${url}: the answer was HTTP 403: go away`);
  const game = await startServer(t);
  await failsWith({ url: game.url.replace("ws:", "wss:") }, /self.signed certificate/);
  await assert.rejects(connect({ url, wasm: `${root}/LICENSE` }), { reason: "no_wasm", message: /LICENSE/ });
  await assert.rejects(connect({ url: game.address }), { name: "TypeError", message: /such as "ws:\/\/127/ });
  await once(server.close(), "close");
  await failsWith({ url }, /ECONNREFUSED/);
});

test("a signal gives up a server that does not answer", async (t) => {
  const controller = new AbortController();
  const { url } = await startStranger(t, () => controller.abort());
  await assert.rejects(connect({ url, signal: controller.signal }), { name: "AbortError" });
});

test("a cut connection resumes with its ship, and loses no message", async (t) => {
  const sockets = [];
  const openSocket = (url) => sockets[sockets.push(new WebSocket(url)) - 1];
  const client = await (await startServer(t, echo)).join({ openSocket });
  const [statuses, messages] = [heard(client, "status"), heard(client, "message")];
  const { id } = await ownShip(client);
  client.send("before");
  sockets[0].terminate();
  await until("the loss", () => statuses[0]);
  client.send("during");
  await until("the echoes", () => messages.length === 3);
  assert.deepEqual(statuses.map(({ state }) => state), ["resuming", "playing"]);
  assert.deepEqual(messages.map(({ kind }) => kind), ["welcome", "before", "during"]);
  assert.deepEqual([client.shipId, client.stats().resumes], [id, 1]);
});

test("a ticket takes over the ship after a reload, and a spent one just joins", async (t) => {
  const server = await startServer(t);
  const before = await server.join({ name: "ada" });
  const { ticket, shipId } = before;
  before.drop(600_000);
  const after = await server.join({ ticket });
  assert.equal((await ownShip(after)).id, shipId);
  assert.equal(after.roster().get(shipId).name, "ada");

  const watcher = await server.join({ spectate: true });
  await until("the roster", () => watcher.roster().has(shipId));
  after.leave();
  await until("the ship to go", () => !watcher.roster().has(shipId));
  for (const spent of [after.ticket, "nonsense"]) assert.notEqual((await server.join({ ticket: spent })).shipId, shipId);
});

test("with no frames and no timers, as in a hidden tab, the session lives on", async (t) => {
  const server = await startServer(t, { settings: ["session.timeout_seconds=2", "drones=[{count=4,fire_rate=5}]", "weapons.0.damage=0"] });
  const client = await server.join();
  await ownShip(client);
  const timers = t.mock.method(globalThis, "setTimeout", () => undefined);
  const { snapshots } = client.stats();
  await until("twice the timeout to pass", () => client.stats().snapshots > snapshots + 4 * client.room.snapshotRate);
  timers.mock.restore();
  await until("missiles", () => client.frame().missiles.count > 0);
  assert.deepEqual([client.stats().resumes, client.stats().checksumFailures], [0, 0]);
});

test("a server that is gone closes the client, with a message", async (t) => {
  const server = await startServer(t, { settings: ["session.timeout_seconds=2", "session.resume_seconds=0"] });
  const client = await server.join();
  await ownShip(client);
  server.child.kill("SIGKILL");
  await until("the end", () => client.status.state === "closed");
  assert.equal(client.status.closeReason, "unreachable");
  assert.ok(client.status.message.includes(server.url), client.status.message);
});
