import { Vector2 } from 'three';
import { find } from '../hud/dom.js';
import type { Device, Intent } from './intent.js';
import { Stick } from './stick.js';

/** A finger that moves less than this many pixels has tapped. */
const TAP_SLACK = 10;

interface Press {
  start: Vector2;
  now: Vector2;
  /** The left mouse button fires as it goes down. A finger fires as it lifts, unless it steered. */
  isTrigger: boolean;
  hasMoved: boolean;
}

/** The mouse and fingers on the picture. A click fires, and a drag steers or orbits. */
export class Pointer implements Device {
  private readonly presses = new Map<number, Press>();
  private readonly stick = new Stick(find('#steer'), 70);
  private readonly drag = new Vector2();
  private clicks: Vector2[] = [];
  private magnify = 1;

  constructor(surface: HTMLElement) {
    surface.addEventListener('pointerdown', (event) => {
      surface.setPointerCapture(event.pointerId);
      const start = new Vector2(event.clientX, event.clientY);
      const isTrigger = event.pointerType === 'mouse' && event.button === 0;
      this.presses.set(event.pointerId, { start, now: start.clone(), isTrigger, hasMoved: false });
      if (isTrigger) this.clicks.push(start);
    });
    surface.addEventListener('pointermove', (event) => this.move(event));
    surface.addEventListener('pointerup', (event) => {
      const press = this.presses.get(event.pointerId);
      if (press && !press.hasMoved && event.pointerType !== 'mouse') this.clicks.push(press.start);
    });
    surface.addEventListener('lostpointercapture', (event) => this.presses.delete(event.pointerId));
    surface.addEventListener('wheel', (event) => (this.magnify *= 0.87 ** Math.sign(event.deltaY)), { passive: true });
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  read(intent: Intent): void {
    const presses = [...this.presses.values()];
    const steering = presses.find((press) => press.hasMoved && !press.isTrigger);
    this.stick.pull(steering ? steering.now.x - steering.start.x : 0, steering ? steering.now.y - steering.start.y : 0);
    // Squared, so that small corrections are fine.
    intent.yaw += this.stick.tilt.x * this.stick.tilt.length();
    intent.pitch += this.stick.tilt.y * this.stick.tilt.length();
    intent.fire ||= presses.some((press) => press.isTrigger);
    intent.clicks.push(...this.clicks);
    intent.drag.x += this.drag.x;
    intent.drag.y += this.drag.y;
    intent.magnify *= this.magnify;
    this.clicks = [];
    this.drag.set(0, 0);
    this.magnify = 1;
  }

  private move(event: PointerEvent): void {
    const press = this.presses.get(event.pointerId);
    if (!press) return;
    const now = new Vector2(event.clientX, event.clientY);
    const other = [...this.presses.values()].find((each) => each !== press && each.hasMoved);
    if (other) this.magnify *= (now.distanceTo(other.now) + 1) / (press.now.distanceTo(other.now) + 1);
    else this.drag.add(now).sub(press.now);
    press.now = now;
    press.hasMoved ||= now.distanceTo(press.start) > TAP_SLACK;

    // A second mouse button comes as a move. With the right one steering, the left one fires.
    if (event.pointerType === 'mouse' && event.button === 0 && event.buttons & 1) this.clicks.push(now);
  }
}
