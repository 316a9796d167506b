// The real server with the demo's settings, Chromium, and a native client as a witness.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const { chromium } = createRequire(`${root}/client-sample/web/page/`)('playwright-core');
const { HOMING_BIN = `${root}/build/release/bin`, CHROMIUM = '/usr/bin/chromium' } = process.env;

const PATIENCE_MS = 120_000;

/** Gives the condition's first true value. */
export async function until(what, condition) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await pause(50)) {
    const result = await condition();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Each argument is a setting, as `--set` takes it. */
export async function startServer(...settings) {
  // A page that draws in software on a busy machine can be silent for many seconds.
  const all = ['session.timeout_seconds=120', 'session.resume_seconds=300', 'limits.handshake_seconds=120', ...settings];
  const flags = ['--config', `${root}/games/demo.toml`, '--port', 0, '--admin-port', 0, '--threads', 1];
  const server = spawn(`${HOMING_BIN}/homing-server`, [...flags, ...all.flatMap((setting) => ['--set', setting])], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  const [, port] = await until('the server to listen', () => {
    assert.equal(server.exitCode, null, log);
    return /listening on 127\.0\.0\.1:(\d+) /.exec(log);
  });
  return { port: Number(port), stop: () => server.kill('SIGKILL') };
}

/** `homing-client` over UDP, as a spectator. It keeps the newest ships and every event. */
export async function startWitness(server, room) {
  const flags = ['--server', `127.0.0.1:${server.port}`, '--transport', 'udp', '--room', room, '--spectate', '--print'];
  const client = spawn(`${HOMING_BIN}/homing-client`, flags, { stdio: ['ignore', 'pipe', 'inherit'] });
  const witness = {
    ships: undefined,
    events: [],
    ship: (name) => until(`the native client to see ${name}`, () => witness.ships.find((ship) => ship.name === name)),
    stop: () => client.kill('SIGKILL'),
  };
  createInterface(client.stdout).on('line', (line) => {
    const { ships, events } = JSON.parse(line);
    witness.ships = ships;
    witness.events.push(...events);
  });
  await until('the native client to join', () => {
    assert.equal(client.exitCode, null);
    return witness.ships;
  });
  return witness;
}

/** The network between a page and the server. It counts bytes, and can fail. */
export async function startLine(server) {
  const sockets = new Set();
  let isCut = false;
  const listener = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(server.port, '127.0.0.1');
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from.setNoDelay());
      from.pipe(to);
      from.on('data', ({ length }) => (line.bytes += length));
      from.on('error', () => to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const line = {
    port: listener.address().port,
    bytes: 0,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
    stop() {
      line.cut();
      listener.close();
    },
  };
  return line;
}

export function startBrowser() {
  return chromium.launch({ executablePath: CHROMIUM, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'], timeout: PATIENCE_MS });
}

/**
 * A visitor with an empty cache. Its `faults` are the page's exceptions, what it logged as errors,
 * which includes any breach of the Content-Security-Policy, and its requests to other hosts.
 */
export async function openPage(browser, { port }, path, { prepare, ...options } = {}) {
  // The layout is a desktop's, with a sixteenth of the pixels to draw.
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.25, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const host = `127.0.0.1:${port}`;
  const faults = [];
  const checkHost = (request) => new URL(request.url()).host === host || faults.push(`asked for ${request.url()}`);
  page.on('request', checkHost).on('websocket', checkHost);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  if (prepare) await page.addInitScript(prepare);
  const response = await page.goto(`http://${host}${path}`);
  return Object.assign(page, { faults, response });
}
