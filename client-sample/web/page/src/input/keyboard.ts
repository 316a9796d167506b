import { MathUtils } from 'three';
import type { Action, Device, Intent } from './intent.js';

/** A key is all or nothing, so the stick takes a moment to follow it. A tap is then a small turn. */
const STICK_PER_SECOND = 7;

const ACTIONS: Record<string, Action> = {
  Space: 'fire', Tab: 'nextTarget', KeyM: 'classes',
  KeyC: 'camera', KeyN: 'network', KeyG: 'ghosts', KeyH: 'help',
  ...Object.fromEntries([...Array(9).keys()].map((slot) => [`Digit${slot + 1}`, slot])),
};

/** Keys go by their places, whatever the layout. They are the SDL client's. */
export class Keyboard implements Device {
  private readonly down = new Set<string>();
  /** A press that is shorter than a frame still counts. */
  private readonly tapped = new Set<string>();
  private readonly stick = { pitch: 0, yaw: 0, roll: 0 };

  /** It flies while `surface` has the focus. */
  constructor(surface: HTMLElement) {
    surface.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.code)) return;
      event.preventDefault();
      this.down.add(event.code);
      if (!event.repeat) this.tapped.add(event.code);
    });
    surface.addEventListener('keyup', (event) => this.down.delete(event.code));
    surface.addEventListener('blur', () => this.down.clear());
  }

  read(intent: Intent, elapsed: number): void {
    const held = (...codes: string[]): number => Number(codes.some((code) => this.down.has(code) || this.tapped.has(code)));
    const wanted = {
      pitch: held('KeyR', 'ArrowUp') - held('KeyF', 'ArrowDown'),
      yaw: held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft'),
      roll: held('KeyE') - held('KeyQ'),
    };
    const reach = STICK_PER_SECOND * elapsed;
    for (const axis of ['pitch', 'yaw', 'roll'] as const) {
      this.stick[axis] += MathUtils.clamp(wanted[axis] - this.stick[axis], -reach, reach);
      intent[axis] += this.stick[axis];
    }
    intent.thrust += held('KeyW') - held('KeyS');
    intent.strafeRight += held('KeyL') - held('KeyJ');
    intent.strafeUp += held('KeyI') - held('KeyK');
    intent.fire ||= this.down.has('Space');
    intent.defend ||= held('KeyX') > 0;
    intent.boost ||= held('ShiftLeft', 'ShiftRight') > 0;
    intent.buttons |= 2 * held('KeyZ') + 4 * held('KeyV') + 8 * held('KeyB');
    intent.actions.push(...[...this.tapped].flatMap((code) => ACTIONS[code] ?? []));
    this.tapped.clear();
  }
}
