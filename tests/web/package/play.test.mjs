// Flying, fighting and talking, against a real server.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import test from "node:test";
import { promisify } from "node:util";
import { assertNear, bin, heard, ownShip, root, startServer, until } from "./harness.mjs";

// Red starts at the origin, facing +Z. Blue is ahead and to its right, at [3, 1, 12] for the server.
const combat = { config: `${root}/tests/end-to-end/bindings/combat.toml` };
const echoGame = `${root}/tests/end-to-end/echo-game`;
const echo = { settings: [`rules.script=${echoGame}/rules.lua`, `modes.wide=${echoGame}/wide.toml`, "drones=[]"] };

test("the axes are right-handed, in poses, matrices, specs and the stick", async (t) => {
  const server = await startServer(t, combat);
  const [red, blue] = [await server.join({ team: "red" }), await server.join({ team: "blue" })];
  const { ships } = await until("both ships", () => [red.frame()].find((frame) => frame.ships.count === 2));
  assertNear(ships.get(blue.shipId).position, [-3, 1, 12]);
  assertNear(ships.get(blue.shipId).nose, [0, 0, -1]);
  assert.deepEqual([...ships.matrices.subarray(0, 16)].map((number) => Math.round(number) + 0), [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  assertNear(red.room.weapons[0].muzzles[0], [1, 0, 0]);

  red.steer({ strafeRight: 1 });
  await until("blue to see red slide right", () => blue.frame().ships.get(red.shipId)?.position.x < -1);
  red.steer({ yaw: 0.3 });
  const { nose, rotation } = await until("a turn", () => [red.frame().own].find((own) => Math.abs(own.nose.x) > 0.2));
  assert.ok(nose.x < 0 && rotation.y * rotation.w < 0);
});

test("a lock warns its target, and the shot spends ammunition, hits and scores", async (t) => {
  const server = await startServer(t, combat);
  const [red, blue] = [await server.join({ team: "red" }), await server.join({ team: "blue", name: "Zoë <b>" })];
  const shots = heard(red, "shot");
  await until("blue in sight", () => red.frame().ships.get(blue.shipId));
  const early = red.fire({ target: blue.shipId });
  assert.deepEqual(await until("a refusal", () => shots[0]), { shot: early, kind: "refused", refusal: "no_lock", reason: "" });

  red.lock(0, [blue.shipId]);
  await until("a warning", () => red.frame() && blue.cockpit().warnings[0]?.progress === 1);
  await until("a lock", () => red.frame() && red.cockpit().locks[0].progress === 1);
  const shot = red.fire({ target: blue.shipId });
  assert.deepEqual(red.cockpit().ammunition.map((left) => left.shots), [1, Infinity, Infinity]);
  const hit = await until("a hit", () => red.frame().events.find((event) => event.type === "hit"));
  assert.deepEqual([hit.by, hit.ship, hit.missile], [red.shipId, blue.shipId, shots[1].firstMissile]);
  assertNear(hit.position, [-3, 1, 12], 0.6);
  assert.deepEqual(await until("the shot's end", () => shots[2]), { shot, kind: "ended", hits: 1 });
  await until("a score", () => red.roster().get(red.shipId).score === 1);
  const { name, team, shipClass } = red.roster().get(blue.shipId);
  assert.deepEqual([name, team, shipClass], ["Zoë <b>", "blue", "jet"]);

  assert.throws(() => blue.chooseClass("tank"), { reason: "bad_name", message: /it has jet, mech/ });
  blue.chooseClass("mech");
  red.fire({ target: blue.shipId });
  await until("blue to come back as a mech", () => {
    if (red.frame() && red.cockpit().locks[0].progress === 1) red.fire({ target: blue.shipId });
    return red.roster().get(blue.shipId).shipClass === "mech";
  });
});

test("a missile keeps its shot when the server names it, and can be shot down", async (t) => {
  const server = await startServer(t, combat);
  const [red, blue] = [await server.join({ team: "red" }), await server.join({ team: "blue", shipClass: "mech" })];
  const shots = heard(red, "shot");
  await ownShip(red);
  const shot = red.fire({ weapon: 1 });
  const { missiles } = await until("the mine", () => [red.frame()].find((frame) => frame.missiles.ids[0] > 0));
  assert.deepEqual([missiles.count, missiles.shots[0], missiles.owners[0], missiles.weapons[0]], [1, shot, red.shipId, 1]);

  await until("blue to see it", () => blue.frame().missiles.count === 1);
  blue.fire({ weapon: 2, targetMissile: shots[0].firstMissile });
  await until("its end", () => blue.frame().events.some((event) => event.type === "intercepted"));
});

test("on a slow network the ship and its missile are drawn ahead of the raw snapshots", async (t) => {
  const client = await (await startServer(t, { settings: ["drones=[]", "arena.size=2000", "spawn_points=[{heading=[0,0,1]}]"] })).join();
  client.simulate({ latencyMs: 200, jitterMs: 10, lossPercent: 1 });
  client.steer({ throttle: 1 });
  await until("the round trip to grow", () => client.frame().own && client.stats().roundTripMs > 350);
  await until("the ghost to trail", () => client.frame().own.position.z - client.newestShips().get(client.shipId).position.z > 1.2);
  await until("a predicted missile", () => client.frame() && client.fire() && client.frame().missiles.ids.some((id) => id < 0));
  assert.throws(() => client.simulate({ lossPercent: NaN }), /lossPercent runs from 0 to 100/);
});

test("10,000 missiles match the server's checksums, for a fraction of the bytes", async (t) => {
  const client = await (await startServer(t, { config: `${root}/tests/workloads/swarm.toml`, settings: ["drones.0.fire_rate=48", "weapons.0.lifetime=4"] })).join({ spectate: true });
  const { missiles, own } = await until("the swarm", () => [client.frame()].find((frame) => frame.missiles.count > 10_000));
  assert.equal(own, undefined);
  assert.equal(missiles.matrices.length, 16 * missiles.count);
  const before = client.stats().checksums;
  await until("checksums", () => client.frame() && client.stats().checksums >= before + 3);
  const stats = client.stats();
  assert.equal(stats.checksumFailures, 0);
  assert.equal(client.status.encoding, "compact");
  assert.ok(stats.bytesReceivedPerSecond > 0 && stats.fullSnapshotBytesPerSecond > 10 * stats.bytesReceivedPerSecond);
});

test("a native client sees a ship where the package does, with X negated", async (t) => {
  const server = await startServer(t, { settings: ["drones=[]"] });
  const client = await server.join({ encoding: "plain", predict: false });
  const { position, rotation } = await ownShip(client);
  const { stdout } = await promisify(execFile)(`${bin}/homing-client`, ["--server", server.address, "--spectate", "--print", "--duration", "2"]);
  const [ship] = JSON.parse(stdout.trim().split("\n").at(-1)).ships;
  assertNear(position, [-ship.position[0], ship.position[1], ship.position[2]]);
  const [x, y, z, w] = ship.rotation;
  assert.ok(Math.abs(x * rotation.x - y * rotation.y - z * rotation.z + w * rotation.w) > 0.9999);
  assert.equal(client.status.encoding, "plain");
});

test("messages wait for a listener and keep their bytes, and properties keep their types", async (t) => {
  const client = await (await startServer(t, echo)).join({ name: "ada" });
  await until("properties", () => client.property("ammo", client.shipId) === 3);
  assert.deepEqual(["flag", "number", "text", "unset"].map((key) => client.property(key)), [true, 1.5, "a\0b", undefined]);
  const properties = client.properties();
  assert.equal(client.properties(), properties);

  const messages = heard(client, "message");
  const bytes = Uint8Array.from({ length: 4096 }, (_, index) => index);
  client.send("bytes", bytes);
  client.send("chat", "\uFEFFこんにちは 🚀");
  client.send("mark");
  await until("the echoes", () => messages.length === 3 && client.property("mark"));
  assert.deepEqual(messages.map(({ kind }) => kind), ["welcome", "bytes", "chat"]);
  assert.deepEqual([messages[1].data, messages[2].text], [bytes, "\uFEFFこんにちは 🚀"]);
  assert.equal(client.properties().length, properties.length + 1);
  assert.throws(() => client.send("bytes", new Uint8Array(4097)), { name: "HomingError", reason: "too_large" });

  const shots = heard(client, "shot");
  client.fire();
  assert.equal((await until("the rules' answer", () => shots[0])).reason, "no ammo");
});

test("a restart brings the next level, and a closed room its reason", async (t) => {
  const client = await (await startServer(t, echo)).join({ room: "ours" });
  const rooms = heard(client, "room");
  const way = [{ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 59 }];
  assert.equal(client.sweep(...way), 1);
  client.send("mode", "wide");
  const room = await until("the restart", () => rooms[0]);
  assert.equal(client.room, room);
  assert.deepEqual([room.name, room.mode, room.level.size, room.level.boxes[0].size], ["ours", "wide", 200, { x: 60, y: 60, z: 1 }]);
  assert.equal(client.sweep(...way).toFixed(4), "0.5000");
  assert.throws(() => client.sweep(way[0], { x: 0, y: 0 }), RangeError);
  await ownShip(client);

  const statuses = heard(client, "status");
  client.send("close", "good night");
  const { closeReason, message } = await until("the end", () => statuses.find(({ state }) => state === "closed"));
  assert.deepEqual([closeReason, message], ["room_closed", "good night"]);
  assert.equal(client.fire(), undefined);
});

test("the declared types name the fields that the module gives", async (t) => {
  const server = await startServer(t, { ...combat, settings: ["boxes=[{position=[0,20,0]}]"] });
  const client = await server.join();
  await ownShip(client);
  const { room, status } = client;
  const frame = client.frame();
  const values = {
    Room: room, Weapon: room.weapons[0], ShipSpec: room.ship, ShipClass: room.classes[0], Status: status, Stats: client.stats(),
    Cockpit: client.cockpit(), RosterEntry: client.roster().get(client.shipId), Frame: frame, Ship: frame.own, Missiles: frame.missiles,
  };

  const source = `${root}/client-sample/web/package`;
  const program = createRequire(`${source}/`)("typescript").createProgram([`${source}/dist/index.d.ts`], { noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const declared = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(`${source}/dist/index.d.ts`)));
  for (const [name, value] of Object.entries(values)) {
    const fields = checker.getDeclaredTypeOfSymbol(declared.find((symbol) => symbol.name === name)).getProperties();
    assert.deepEqual(Object.keys(value).sort(), fields.map((field) => field.name).sort(), name);
  }
});
