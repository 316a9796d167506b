// The real server with the demo's settings, Chromium, and a native client as a witness.
// What a test starts ends with it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { bin, root, startServer, until } from '../package/harness.mjs';

export { until };

const { chromium } = createRequire(`${root}/client-sample/web/page/`)('playwright-core');

const PATIENCE_MS = 120_000;

/** One drone holds still and holds its fire, so that a slow machine plays the same game. */
export function startDemo(test) {
  const settings = [
    'drones=[{speed=0, position=[0, 0, 0]}]', 'weapons.seeker.damage=0',
    // A page that draws in software on a busy machine can be silent for many seconds.
    'session.timeout_seconds=120', 'session.resume_seconds=300', 'limits.handshake_seconds=120',
  ];
  return startServer(test, { config: `${root}/games/demo.toml`, settings });
}

/** `homing-client` over UDP, as a spectator. It keeps the newest ships and every event. */
export async function startWitness(test, { address }) {
  const flags = ['--server', address, '--transport', 'udp', '--spectate', '--print'];
  const client = spawn(`${bin}/homing-client`, flags, { stdio: ['ignore', 'pipe', 'inherit'] });
  const witness = {
    ships: undefined,
    events: [],
    ship: (name) => until(`the native client to see ${name}`, () => witness.ships.find((ship) => ship.name === name)),
  };
  test.after(() => client.kill('SIGKILL'));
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
export async function startLine(test, { address }) {
  const sockets = new Set();
  let isCut = false;
  const listener = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(address.split(':')[1]), '127.0.0.1');
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from.setNoDelay());
      from.pipe(to);
      from.on('data', ({ length }) => (line.bytes += length));
      from.on('error', () => to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const line = {
    address: `127.0.0.1:${listener.address().port}`,
    bytes: 0,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
  };
  test.after(() => {
    line.cut();
    listener.close();
  });
  return line;
}

export function startBrowser() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'], timeout: PATIENCE_MS });
}

/**
 * A visitor with an empty cache. Its `faults` are the page's exceptions, what it logged as errors,
 * which includes any breach of the Content-Security-Policy, and its requests to other hosts.
 */
export async function openPage(test, browser, { address }, path, { prepare, ...options } = {}) {
  // The layout is a desktop's, with a sixteenth of the pixels to draw.
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.25, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  test.after(() => page.close());
  const faults = [];
  const checkHost = (request) => new URL(request.url()).host === address || faults.push(`asked for ${request.url()}`);
  page.on('request', checkHost).on('websocket', checkHost);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  if (prepare) await page.addInitScript(prepare);
  const response = await page.goto(`http://${address}${path}`);
  return Object.assign(page, { faults, response });
}
