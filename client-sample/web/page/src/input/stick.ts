import { Vector2 } from 'three';

/** A stick on the screen, tilted by a finger or the mouse. */
export class Stick {
  /** Right and up, within the unit circle. */
  readonly tilt = new Vector2();

  /** `reach` is the drag, in pixels, that tilts it fully. */
  constructor(private readonly element: HTMLElement, private readonly reach: number) {}

  pull(x: number, y: number): void {
    this.tilt.set(x, -y).divideScalar(this.reach).clampLength(0, 1);
    this.element.style.setProperty('--x', String(this.tilt.x));
    this.element.style.setProperty('--y', String(-this.tilt.y));
    this.element.classList.toggle('held', x !== 0 || y !== 0);
  }
}
