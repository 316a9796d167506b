// The package as a user gets it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import test from "node:test";
import { promisify } from "node:util";
import { root, startServer } from "./harness.mjs";

const source = `${root}/client-sample/web/package`;

test("packed and installed in an empty project, it has types, and the example hits a drone", async (t) => {
  const project = await mkdtemp(`${tmpdir()}/homing-`);
  t.after(() => rm(project, { recursive: true }));
  const run = async (program, ...flags) => (await promisify(execFile)(program, flags, { cwd: project, timeout: 200_000 })).stdout;

  const [{ filename, size, files }] = JSON.parse(await run("npm", "pack", "--json", source));
  assert.ok(size <= 200_000, `it has ${size} bytes`);
  for (const name of ["README.md", "LICENSE"]) assert.ok(files.some(({ path }) => path === name), name);
  await writeFile(`${project}/package.json`, '{"type": "module"}');
  await run("npm", "install", "--prefer-offline", "--no-audit", `./${filename}`);

  // The example has no annotations, but each use of the package is checked against its types.
  await writeFile(`${project}/process.d.ts`, "declare const process: { argv: string[] };");
  await copyFile(`${source}/examples/first-hit.mjs`, `${project}/first-hit.mjs`);
  await run(`${source}/node_modules/.bin/tsc`, "--noEmit", "--checkJs", "--strictNullChecks", "--module", "node16", "first-hit.mjs", "process.d.ts");

  const lines = (await run(process.execPath, "first-hit.mjs", (await startServer(t)).url)).trim().split("\n");
  assert.match(lines[0], /^a missile is at (\S+ ?){3}$/);
  assert.match(lines.at(-1), /^hit drone/);
});

test("WebAssembly flies the pinned battles to the same bits", async () => {
  const module = await WebAssembly.compile(await readFile(`${root}/build/web/wasm/bin/pinned_battles.wasm`));
  const stubs = WebAssembly.Module.imports(module).map(({ name }) => [name, () => assert.fail(name)]);
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: Object.fromEntries(stubs) });
  exports._initialize();
  for (const motionVersion of [1, 2]) assert.equal(exports.flown(motionVersion), exports.pinned(motionVersion));
});
