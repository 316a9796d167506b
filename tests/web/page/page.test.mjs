// Plays the page as a visitor would, and knows only what is on the screen.

import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { openPage, startBrowser, startDemo, startLine, startWitness, until } from './harness.mjs';

const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

describe('the page', () => {
  let browser;
  before(async () => (browser = await startBrowser()));
  after(() => browser?.close());

  const visit = (test, ...where) => openPage(test, browser, ...where);
  const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: 'attached' });

  async function join(test, from, query) {
    const page = await visit(test, from, `/?${new URLSearchParams(query)}`);
    await shows(page, '#scores .own', query.name);
    return page;
  }

  /** Where the ship under a label is on the screen. */
  async function placeOf(page, name) {
    const { x, y } = await until(`${name} on the screen`, () => page.locator('#markers .label', { hasText: name }).boundingBox());
    return [x, y];
  }

  async function say(page, line) {
    await page.keyboard.press('Enter');
    await page.keyboard.insertText(line);
    await page.keyboard.press('Enter');
  }

  /** The native client sees that very ship fire when the page does. */
  async function assertFlies(page, witness, ship) {
    const earlier = witness.events.length;
    await page.keyboard.down('Space');
    const launch = await until('a launch', () => witness.events.slice(earlier).find(({ type }) => type === 'launch'));
    await page.keyboard.up('Space');
    assert.equal(launch.by, ship.id);
  }

  it('joins with a click for under 1 MB, and with another hits a drone as a native UDP client sees it', async (test) => {
    const server = await startDemo(test);
    const line = await startLine(test, server);
    const witness = await startWitness(test, server);
    const page = await visit(test, line, '/');
    await page.click('#play');
    const drone = await witness.ship('drone-1');
    const place = await placeOf(page, drone.name);
    test.diagnostic(`${line.bytes} bytes to start playing`);
    assert.ok(line.bytes < 1_000_000, `${line.bytes} bytes`);

    await page.mouse.click(...place);
    const hit = await until('the native client to see a hit', () => witness.events.find(({ type }) => type === 'hit'));
    assert.equal(hit.ship, drone.id);
    assert.equal(hit.by, (await witness.ship(await page.textContent('#scores .own span'))).id);
    await shows(page, '#last-hit', `missile ${hit.missile} on ${drone.name}, tick ${hit.tick}`);

    await page.click('text=Network');
    await shows(page, '#checksum', 'all equal');
    await page.locator('#latency').fill('400');
    await until('a longer round trip', async () => parseInt(await page.textContent('#round-trip')) > 300);
    assert.match(page.response.headers()['content-security-policy'], /default-src 'self'/);
    assert.deepEqual(page.faults, []);
  });

  it('brings a friend in by its link, and their names and chat stay text', async (test) => {
    const server = await startDemo(test);
    const [name, line] = ['<b id=x>ada</b>', '<img id=x src=x> &amp; 你好'];
    const ada = await join(test, server, { name, room: 'a&b #1' });
    await ada.click('text=Invite');
    const link = new URL(await ada.inputValue('#invitation input'));
    await ada.keyboard.press('Escape');

    const bob = await visit(test, server, link.pathname + link.search);
    await bob.fill('input[name=name]', 'bob');
    await bob.click('#play');
    await shows(bob, '#scores li', name);
    await say(ada, line);
    await shows(bob, '#chat li', `${name}: ${line}`);
    await say(bob, 'hello');
    await shows(ada, '#chat li', 'bob: hello');
    for (const page of [ada, bob]) {
      assert.equal(await page.locator('#x').count(), 0);
      assert.deepEqual(page.faults, []);
    }
  });

  it('gets its ship back after a cut connection, and after a reload', async (test) => {
    const server = await startDemo(test);
    const line = await startLine(test, server);
    const witness = await startWitness(test, server);
    const page = await join(test, line, { name: 'ada' });
    const ship = await witness.ship('ada');

    line.cut();
    await page.locator('#status', { hasText: 'Reconnecting' }).waitFor();
    line.mend();
    await page.locator('#status').waitFor({ state: 'hidden' });
    await assertFlies(page, witness, ship);

    await page.reload();
    await shows(page, '#scores .own', 'ada');
    await assertFlies(page, witness, ship);
    assert.deepEqual(witness.ships.map(({ name }) => name).sort(), ['ada', 'drone-1']);
  });

  it('plays Skirmish on a phone, in the class that was chosen', async (test) => {
    const server = await startDemo(test);
    const page = await visit(test, server, '/', PHONE);
    await page.tap('#modes >> text=Skirmish', { force: true });
    await page.tap('#lobby-classes >> text=Gunship', { force: true });
    await page.tap('#play');
    await page.tap('#weapons >> text=rockets');
    await shows(page, '.weapon[aria-pressed=true]', 'rockets');
    await until('a rocket to leave the magazine', async () => {
      await page.tap('#fire');
      return !(await page.textContent('.weapon[aria-pressed=true]')).includes('8 / 8');
    });
    for (const control of await page.locator('#hud button:visible').all()) {
      const { x, y, width, height } = await control.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 390 && y + height <= 760, `${await control.textContent()} is off the screen`);
    }
    assert.deepEqual(page.faults, []);
  });

  it('flies by a gamepad', async (test) => {
    const server = await startDemo(test);
    const witness = await startWitness(test, server);
    const page = await join(test, server, { name: 'ada' });
    const ship = await witness.ship('ada');
    await page.evaluate(() => {
      const buttons = Array.from({ length: 16 }, (_, button) => ({ pressed: button === 7 }));
      navigator.getGamepads = () => [null, { mapping: 'standard', axes: [1, 0, 0, 0], buttons }];
    });
    await until('a launch', () => witness.events.some(({ type, by }) => type === 'launch' && by === ship.id));
    await until('a turn', async () => String((await witness.ship('ada')).rotation) !== String(ship.rotation));
  });

  it('says why when it is refused, cannot connect or lacks WebGL', async (test) => {
    const server = await startDemo(test);
    const line = await startLine(test, server);
    const page = await visit(test, line, '/?name=ada&mode=chess');
    await shows(page, '#notice', /Could not join.*no such mode.*skirmish/);
    line.cut();
    await page.click('#play');
    await shows(page, '#notice', 'Cannot reach the server');

    const blind = await visit(test, server, '/', { prepare: 'HTMLCanvasElement.prototype.getContext = () => null' });
    await shows(blind, '#notice', 'WebGL 2');
  });
});
