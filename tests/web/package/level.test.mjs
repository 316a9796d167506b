// Mesh levels: the download, the cache, and the triangles that a game gets.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import test from "node:test";
import { promisify } from "node:util";
import { ownShip, root, startServer, until } from "./harness.mjs";

const CELLS = 400;

/** Rough ground, 1 m or less under y = -20, from x = 0 to 200 in the file's right-handed axes. */
async function startHills(t) {
  const folder = await mkdtemp(`${tmpdir()}/homing-`);
  t.after(() => rm(folder, { recursive: true }));
  const lines = [];
  for (let row = 0; row <= CELLS; row++) {
    for (let column = 0; column <= CELLS; column++) {
      lines.push(`v ${column / 2} ${-20 - Math.sin(row * column) ** 2} ${row / 2 - 100}`);
      const vertex = row * (CELLS + 1) + column + 1;
      if (row > 0 && column > 0) lines.push(`f ${vertex - 1} ${vertex} ${vertex - CELLS - 1} ${vertex - CELLS - 2}`);
    }
  }
  await writeFile(`${folder}/hills.obj`, lines.join("\n"));
  await writeFile(`${folder}/game.toml`, `
    drones = []
    arena.size = 500
    spawn_points = [{ position = [-50, 0, 0] }]
    meshes = [{ file = "hills.obj" }]`);
  return startServer(t, { config: `${folder}/game.toml` });
}

test("a mesh level", async (t) => {
  const server = await startHills(t);
  const levelCache = new Map();
  const progress = [];
  const first = await server.join({ levelCache, onProgress: (share) => progress.push(share) });
  const { mesh } = first.room.level;

  await t.test("is downloaded with progress", () => {
    assert.ok(progress.length > 3 && progress.every((share, index) => index === 0 || share > progress[index - 1]), String(progress));
    assert.equal(progress.at(-1), 1);
  });

  await t.test("has the file's axes and winding", () => {
    assert.equal(mesh.indices.length, 6 * CELLS ** 2);
    const xs = mesh.positions.filter((_, index) => index % 3 === 0).sort();
    assert.deepEqual([xs.at(0), xs.at(-1)], [0, 200]);
    const [a, b, c] = Array.from(mesh.indices.subarray(0, 3), (vertex) => mesh.positions.subarray(3 * vertex));
    assert.ok((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]) > 0, "it faces up");
  });

  await t.test("stops sweeps and missiles", async () => {
    const down = (x) => first.sweep({ x, y: 0, z: 0 }, { x, y: -100, z: 0 });
    assert.ok(Math.abs(down(50) - 0.205) < 0.006);
    assert.equal(down(-50), 1);
    await ownShip(first);
    first.fire({ aim: { x: 0, y: -1, z: 0 } });
    const { position } = await until("its end", () => first.frame().events.find(({ type }) => type === "blocked"));
    assert.ok(Math.abs(position.y + 20.5) < 0.7);
  });

  await t.test("is an error, and no hang, where it does not fit in memory", async () => {
    const example = `${root}/client-sample/web/package/examples/first-hit.mjs`;
    const run = promisify(execFile)(process.execPath, ["--wasm-max-mem-pages=64", example, server.url], { timeout: 60_000 });
    await assert.rejects(run, { code: 1, stderr: /HomingError: .*lack of memory/ });
  });

  const [[key, packed]] = levelCache;
  await t.test("comes from the cache the next time", async () => {
    const client = await server.join({ levelCache });
    assert.deepEqual(client.room.level.mesh, mesh);
    assert.ok(client.stats().bytesReceived < packed.length / 2, `${client.stats().bytesReceived} of ${packed.length}`);
  });

  await t.test("keeps the ship through a reload", async () => {
    const reloaded = await server.join({ ticket: first.ticket });
    assert.equal((await ownShip(reloaded)).id, first.shipId);
  });

  await t.test("is downloaded again if the cache is spoiled or fails", async () => {
    levelCache.set(key, packed.subarray(1));
    assert.deepEqual((await server.join({ levelCache })).room.level.mesh, mesh);
    assert.deepEqual(levelCache.get(key), packed);
    const full = () => Promise.reject(new Error("over quota"));
    assert.deepEqual((await server.join({ levelCache: { get: full, set: full } })).room.level.mesh, mesh);
  });
});
