import type { EventType, GameEvent } from 'homing-client';
import { type Color, Quaternion, Vector3 } from 'three';
import type { Moment } from '../moment.js';
import { FIRE, shipColour, WHITE } from '../palette.js';
import { lookOf } from './missiles.js';
import type { Brushes } from './stage.js';

const MAX_EXPLOSIONS = 250;

/** The radius of what happens to a missile, in the missile's sizes. */
const MISSILE_BURSTS: Partial<Record<EventType, number>> = { hit: 3.4, blocked: 2.4, detonated: 2.8, intercepted: 3, split: 1.6 };

const DIRECTIONS = Array.from({ length: 499 }, () => new Vector3().randomDirection());

interface Explosion {
  at: Vector3;
  tilt: Quaternion;
  radius: number;
  colour: Color;
  born: number;
  lasts: number;
  sparks: number;
  seed: number;
}

const point = new Vector3();

export class Explosions {
  private all: Explosion[] = [];

  draw(brushes: Brushes, moment: Moment): void {
    for (const event of moment.frame.events) this.start(moment, event);
    this.all = this.all.filter(({ born, lasts }) => moment.seconds < born + lasts).slice(-MAX_EXPLOSIONS);
    for (const explosion of this.all) drawExplosion(brushes, explosion, (moment.seconds - explosion.born) / explosion.lasts);
  }

  private start(moment: Moment, event: GameEvent): void {
    const add = (radius: number, colour: Color, lasts: number, sparks: number): void => {
      const [at, tilt] = [new Vector3().copy(event.position), new Quaternion().random()];
      this.all.push({ at, tilt, radius, colour, lasts, sparks, born: moment.seconds, seed: Math.floor(Math.random() * DIRECTIONS.length) });
    };
    const [burst, weapon] = [MISSILE_BURSTS[event.type], moment.room.weapons[event.weapon]];
    if (burst && weapon) {
      const { colour, shape, size } = lookOf(weapon, event.weapon, moment.unit);
      const blast = event.type === 'split' ? 0 : weapon.blastRadius;
      add(Math.max(burst * size * (shape === 'round' ? 0.4 : 1), blast), colour, 0.8, shape === 'round' ? 6 : 26);
    } else if (event.type === 'destroyed' && !moment.isObject(event.ship)) {
      add(9 * moment.radius(event.ship), FIRE, 1.7, 70);
    } else if (event.type === 'spawned' && !moment.isOwn(event.ship) && !moment.isObject(event.ship)) {
      add(2.5 * moment.radius(event.ship), shipColour(moment, event.ship), 0.6, 0);
    }
  }
}

/** A flash, a shock ring, sparks and embers. `age` runs from 0 to 1. */
function drawExplosion({ camera, lights }: Brushes, explosion: Explosion, age: number): void {
  const { at, colour, radius, seed, tilt } = explosion;
  const left = 1 - age;
  const reach = radius * (1 - left ** 3);
  const pixels = camera.pixels(at, radius);
  // One that is right at the eye would blind the player.
  const strength = Math.min(1, 220 / pixels);
  lights.glow(at, radius * (0.7 + 0.5 * age), colour, 1.3 * left ** 2 * strength);
  if (pixels < 8) return;
  lights.glow(at, 0.6 * radius, WHITE, 1.2 * left ** 6 * strength);
  lights.ring(at, tilt, 1.15 * reach, 0.025 * radius, colour, 0.9 * left ** 3, 32);
  for (let spark = 0; spark < Math.min(explosion.sparks, pixels); spark++) {
    const way = DIRECTIONS[(seed + spark) % DIRECTIONS.length]!;
    const pace = 0.45 + ((spark * 0.618) % 1);
    lights.streak(point.copy(at).addScaledVector(way, reach * pace), way, 0.45 * reach * left, 0.014 * radius, colour, 1.8 * left);
    if (spark % 5 === 0) lights.glow(point.copy(at).addScaledVector(way, 0.4 * reach * pace), 0.4 * radius, FIRE, 0.55 * left ** 2 * strength);
  }
}
