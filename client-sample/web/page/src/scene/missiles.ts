import type { Weapon } from 'homing-client';
import { Color, Matrix4, Quaternion, Vector3 } from 'three';
import { type Moment, shapeOf } from '../moment.js';
import { weaponColour } from '../palette.js';
import type { Brushes } from './stage.js';
import { Trails } from './trails.js';

const FLARE = new Color('#ffd28c');

/** Below these sizes on the screen, in pixels, a missile has no body and then no glow. */
const BODY_PIXELS = 4;
const CROWDED_GLOW_PIXELS = 3;

/** More missiles than this are a crowd, in which only the near ones get all their detail. */
const CROWD = 400;

export interface Look {
  shape: ReturnType<typeof shapeOf>;
  colour: Color;
  size: number;
}

export function lookOf(weapon: Weapon, index: number, unit: number): Look {
  const shape = shapeOf(weapon);
  const size = unit * (weapon.salvo > 1 ? 0.6 : 1) * (weapon.blastRadius > 0 ? 1.4 : 1);
  return { shape, size, colour: shape === 'flare' ? FLARE : weaponColour(index) };
}

const at = new Vector3();
const nose = new Vector3();
const matrix = new Matrix4();
const rotation = new Quaternion();

export class MissilePainter {
  private readonly trails = new Trails();

  draw({ camera, hulls, lights }: Brushes, moment: Moment): void {
    const { count, ids, matrices, opacities, owners, speeds, weapons } = moment.frame.missiles;
    const looks = moment.room.weapons.map((weapon, index) => lookOf(weapon, index, moment.unit));
    const isCrowd = count > CROWD;
    const trailReach = isCrowd ? 0.5 * moment.room.level.size * Math.cbrt(CROWD / count) : Infinity;

    for (let i = 0; i < count; i++) {
      const [look, opacity, speed] = [looks[weapons[i]!], opacities[i]!, speeds[i]!];
      if (!look || opacity === 0) continue;
      const { colour, shape, size } = look;
      at.fromArray(matrices, 16 * i + 12);
      nose.fromArray(matrices, 16 * i + 8);
      if (shape === 'round') {
        lights.streak(at, nose, Math.max(0.04 * speed, size), 0.14 * size, colour, 1.4 * opacity);
        continue;
      }

      const metres = camera.eye.distanceTo(at);
      const isOwn = owners[i] === moment.ownId;
      const hasTrail = (isOwn || metres < trailReach) && this.trails.extend(ids[i]!, isOwn, at, nose, look, moment.seconds);
      if (!hasTrail) lights.streak(at, nose, 0.7 * speed, 0.12 * size, colour, 1.6 * opacity);

      const pixels = (0.4 * size * camera.focalLength) / metres;
      if (shape === 'flare') {
        lights.glow(at, size * (2.6 + 0.5 * Math.sin(moment.seconds * 47 + i)), colour, opacity);
        continue;
      }
      if (pixels > BODY_PIXELS) {
        // A body cannot be translucent, so one that fades in grows instead.
        hulls.add('missile', at, rotation.setFromRotationMatrix(matrix.fromArray(matrices, 16 * i)), 0.4 * size * opacity, colour);
      }
      if (!isCrowd || pixels > CROWDED_GLOW_PIXELS) {
        lights.glow(at.addScaledVector(nose, -0.4 * size), size, colour, 1.2 * opacity);
      }
    }
    this.trails.draw(lights, moment.seconds);
  }
}
