import type { Ship, Ships } from 'homing-client';
import { type Color, Euler, MathUtils, Quaternion, Vector3 } from 'three';
import type { Moment } from '../moment.js';
import { GREEN, shipColour } from '../palette.js';
import { type ModelName, MODELS } from './models.js';
import { eased } from './rig.js';
import type { Brushes } from './stage.js';

const AHEAD = new Vector3(0, 0, 1);
const HOOPS = [new Euler(), new Euler(Math.PI / 2), new Euler(0, Math.PI / 2)].map((angles) => new Quaternion().setFromEuler(angles));

/** What a ship can do decides how it looks. */
function modelOf(moment: Moment, id: number): ModelName {
  const entry = moment.roster.get(id);
  if (!entry?.isPlayer && !entry?.shipClass) return 'drone';
  const { strafeSpeed, gravity } = moment.spec(id);
  if (strafeSpeed === 0) return 'jet';
  return gravity > 0 ? 'mech' : 'gunship';
}

export class ShipPainter {
  /** How far each ship leans into its turn. It is only for show. */
  private leans = new Map<number, { nose: Vector3; angle: number }>();

  draw(brushes: Brushes, moment: Moment): void {
    const before = this.leans;
    this.leans = new Map();
    for (const ship of moment.ships) {
      if (moment.isObject(ship.id)) {
        drawObject(brushes, moment, ship);
        continue;
      }
      const lean = before.get(ship.id) ?? { nose: new Vector3().copy(ship.nose), angle: 0 };
      const right = new Vector3(-1, 0, 0).applyQuaternion(ship.rotation);
      const turning = -lean.nose.dot(right) / Math.max(moment.elapsed, 1e-3);
      lean.angle += (MathUtils.clamp(turning * 0.45, -0.7, 0.7) - lean.angle) * eased(5, moment.elapsed);
      lean.nose.copy(ship.nose);
      this.leans.set(ship.id, lean);
      drawShip(brushes, moment, ship, lean.angle);
    }
  }
}

function drawShip({ camera, hulls, lights }: Brushes, moment: Moment, ship: Ship, lean: number): void {
  const [model, radius, colour] = [modelOf(moment, ship.id), moment.radius(ship.id), shipColour(moment, ship.id)];
  const rotation = new Quaternion().setFromAxisAngle(AHEAD, model === 'mech' ? lean / 4 : lean).premultiply(new Quaternion().copy(ship.rotation));
  hulls.add(model, ship.position, rotation, radius, colour);
  // A far ship is a few pixels, and this halo shows its colour.
  const faintness = MathUtils.smoothstep(camera.pixels(ship.position, radius), 10, 40);
  if (faintness < 1) lights.glow(ship.position, 3.2 * radius, colour, 0.3 * (1 - faintness));

  // A boost is faster than the ship's own speed, so it makes the flames longer still.
  const pace = new Vector3().copy(ship.velocity).dot(ship.nose) / Math.max(moment.spec(ship.id).speed, 0.1);
  const thrust = MathUtils.clamp(pace, 0.1, 1.7) * (1 + 0.07 * Math.sin(moment.seconds * 47 + ship.id));
  for (const nozzle of MODELS[model].nozzles) {
    const at = nozzle.clone().applyQuaternion(rotation).multiplyScalar(radius).add(ship.position);
    lights.streak(at, ship.nose, 2.2 * radius * thrust, 0.15 * radius, colour);
    lights.glow(at, radius * (0.42 + 0.25 * thrust), colour);
  }
}

function drawHoops({ lights }: Brushes, ship: Ship, rotation: Quaternion, radius: number, width: number, colour: Color, strength: number): void {
  for (const hoop of HOOPS) lights.ring(ship.position, rotation.clone().multiply(hoop), radius, width, colour, strength);
}

/** Hoops of its radius, which hide nothing from a ship inside them, around a turning crystal. */
function drawObject(brushes: Brushes, moment: Moment, object: Ship): void {
  const [radius, colour] = [moment.radius(object.id), shipColour(moment, object.id)];
  const spin = new Quaternion().setFromEuler(new Euler(0, moment.seconds * 0.6 + object.id));
  const core = moment.roster.get(object.id)?.solid ? 1.2 * radius : Math.min(0.7 * radius, 2 * moment.unit + 0.1 * radius);
  brushes.hulls.add('crystal', object.position, spin, core, colour);
  brushes.lights.glow(object.position, 2.2 * core, colour, 0.4);
  drawHoops(brushes, object, spin, radius, 0.08 * moment.unit + 0.006 * radius, colour, 0.7);
}

/** Where the newest snapshot has each ship. They jump, as the ships would without smoothing. */
export function drawGhosts(brushes: Brushes, moment: Moment, ghosts: Ships): void {
  for (const ghost of ghosts) {
    if (moment.isObject(ghost.id)) continue;
    const radius = 1.3 * moment.radius(ghost.id);
    drawHoops(brushes, ghost, new Quaternion().copy(ghost.rotation), radius, 0.015 * radius, GREEN, 0.6);
    brushes.lights.streak(ghost.position, ghost.nose, -2.5 * radius, 0.03 * radius, GREEN);
  }
}
