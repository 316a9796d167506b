import type { Action, Device, Intent } from './intent.js';

const DEAD_ZONE = 0.15;

/** The buttons of the W3C's standard layout, by their Xbox names. */
const BUTTON = { a: 0, b: 1, x: 2, y: 3, lb: 4, rb: 5, lt: 6, rt: 7, back: 8, start: 9, up: 12, down: 13 };

const ACTIONS: [number, Action][] = [
  [BUTTON.rt, 'fire'], [BUTTON.a, 'nextTarget'], [BUTTON.x, 'nextWeapon'], [BUTTON.y, 'classes'],
  [BUTTON.back, 'network'], [BUTTON.start, 'confirm'], [BUTTON.a, 'confirm'],
];

export class Gamepads implements Device {
  private before = new Set<number>();

  read(intent: Intent, elapsed: number): void {
    // Some browsers have gamepads only on https:// and localhost.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad): pad is Gamepad => pad?.mapping === 'standard');
    const down = new Set(pads.flatMap((pad) => pad.buttons.flatMap(({ pressed }, button) => (pressed ? button : []))));
    const held = (button: number): number => Number(down.has(button));
    const axis = (index: number): number => pads.reduce((sum, { axes }) => {
      const tilt = axes[index] ?? 0;
      return sum + (Math.sign(tilt) * Math.max(Math.abs(tilt) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
    }, 0);

    intent.yaw += axis(0);
    intent.pitch -= axis(1);
    intent.strafeRight += axis(2);
    intent.strafeUp -= axis(3);
    intent.drag.x += 300 * elapsed * axis(2);
    intent.drag.y += 300 * elapsed * axis(3);
    intent.roll += held(BUTTON.rb) - held(BUTTON.lb);
    intent.thrust += held(BUTTON.up) - held(BUTTON.down);
    intent.fire ||= down.has(BUTTON.rt);
    intent.boost ||= down.has(BUTTON.lt);
    intent.defend ||= down.has(BUTTON.b);
    for (const [button, action] of ACTIONS) {
      if (down.has(button) && !this.before.has(button)) intent.actions.push(action);
    }
    this.before = down;
  }
}
