import { find } from '../hud/dom.js';
import type { Action, Device, Intent } from './intent.js';
import { Stick } from './stick.js';

const HOLDS = ['fire', 'defend', 'boost'] as const;

/** The controls on the screen: a button with a `data-action`, those that are held, and the strafe stick. */
export class Buttons implements Device {
  private readonly down = new Set<string>();
  private readonly tapped = new Set<string>();
  private readonly strafe = new Stick(find('#strafe'), 35);
  private actions: Action[] = [];

  constructor(hud: HTMLElement) {
    hud.addEventListener('click', ({ target }) => {
      const action = (target as Element).closest<HTMLElement>('[data-action]')?.dataset.action;
      if (action) this.actions.push(/^\d+$/.test(action) ? Number(action) : (action as Action));
    });
    // The keys go on flying after a click on a button.
    hud.addEventListener('mousedown', (event) => {
      if ((event.target as Element).closest('button')) event.preventDefault();
    });
    for (const hold of HOLDS) {
      whileHeld(find(`#${hold}`), () => {
        if (!this.down.has(hold)) this.tapped.add(hold);
        this.down.add(hold);
      }, () => this.down.delete(hold));
    }
    whileHeld(find('#strafe'), (x, y) => this.strafe.pull(x, y), () => this.strafe.pull(0, 0));
  }

  read(intent: Intent): void {
    for (const hold of HOLDS) intent[hold] ||= this.down.has(hold) || this.tapped.has(hold);
    if (this.tapped.has('fire')) intent.actions.push('fire');
    intent.strafeRight += this.strafe.tilt.x;
    intent.strafeUp += this.strafe.tilt.y;
    intent.actions.push(...this.actions);
    this.actions = [];
    this.tapped.clear();
  }
}

/** `hold` is told where the finger is, in pixels from the element's centre. */
function whileHeld(element: HTMLElement, hold: (x: number, y: number) => void, release: () => void): void {
  const follow = (event: PointerEvent): void => {
    if (event.type === 'pointerdown') element.setPointerCapture(event.pointerId);
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    hold(event.clientX - x - width / 2, event.clientY - y - height / 2);
  };
  element.addEventListener('pointerdown', follow);
  element.addEventListener('pointermove', follow);
  element.addEventListener('lostpointercapture', release);
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}
