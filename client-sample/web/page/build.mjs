// Writes the static site to build/web/page. The package beside this folder must be built first.

import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const root = '../../..';
const site = `${root}/build/web/page`;

await rm(site, { recursive: true, force: true });
await build({
  entryPoints: { main: 'src/main.ts', style: 'styles/style.css' },
  outdir: site,
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['es2022', 'chrome111', 'firefox121', 'safari16.4'],
  logLevel: 'warning',
});
await cp('static', site, { recursive: true });
await cp('node_modules/homing-client/dist/homing.wasm', `${site}/homing.wasm`);

const licences = { homing: `${root}/LICENSE`, 'three.js': 'node_modules/three/LICENSE' };
const texts = Object.entries(licences).map(async ([name, path]) => `${name}\n\n${await readFile(path, 'utf8')}`);
await writeFile(`${site}/licences.txt`, (await Promise.all(texts)).join('\n\n'));
