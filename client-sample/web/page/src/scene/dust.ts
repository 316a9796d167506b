import { MathUtils, Vector3 } from 'three';
import type { Moment } from '../moment.js';
import { PALE } from '../palette.js';
import type { Brushes } from './stage.js';

const MOTES = Array.from({ length: 140 }, () => new Vector3().random());

/** Specks that stand still in the world and repeat around the eye, to show how fast the ship is. */
export function drawDust({ camera: { eye }, lights }: Brushes, { own, unit }: Moment): void {
  if (!own) return;
  const span = 50 * unit;
  const velocity = new Vector3().copy(own.velocity);
  const length = Math.max(0.04 * velocity.length(), 0.08 * unit);
  const way = velocity.lengthSq() > 0 ? velocity.normalize().negate() : own.nose;
  const wrap = (share: number, around: number): number => MathUtils.euclideanModulo(share * span - around, span) - span / 2;
  const at = new Vector3();
  for (const mote of MOTES) {
    const strength = 1 - at.set(wrap(mote.x, eye.x), wrap(mote.y, eye.y), wrap(mote.z, eye.z)).length() / (span / 2);
    if (strength > 0) lights.streak(at.add(eye), way, length, 0.02 * unit, PALE, 0.8 * strength);
  }
}
