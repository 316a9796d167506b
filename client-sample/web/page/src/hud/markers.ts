// What the HUD pins on the world: names, locks, threats, and arrows to what is off the screen.

import type { Ship, Vec3 } from 'homing-client';
import { type Color, Vector3 } from 'three';
import { distance, type Moment } from '../moment.js';
import { AMBER, GREEN, PALE, RED, shipColour } from '../palette.js';
import { explain, type Pilot } from '../pilot.js';
import type { Camera, Sighting } from '../scene/camera.js';
import { find, setColour, setList, setShare, setText } from './dom.js';

const MAX_LABELS = 16;
const MAX_THREATS = 6;

interface Marker extends Sighting {
  /** Its class in the styles. */
  kind: 'label' | 'object' | 'lock' | 'threat' | 'arrow' | 'crosshair';
  colour: Color;
  text?: string;
  share?: number;
  angle?: number;
}

interface Sighted extends Sighting {
  ship: Ship;
}

/** The other ships that are on the screen and not behind an obstacle, the largest first. */
function shipsInSight(moment: Moment, camera: Camera): Sighted[] {
  return moment.ships
    .flatMap((ship) => {
      const sighting = camera.sight(ship.position, moment.radius(ship.id));
      if (!sighting || moment.isOwn(ship.id)) return [];
      const behind = (1 - moment.clearShare(camera.eye, ship.position)) * distance(camera.eye, ship.position);
      return behind > 2 * moment.radius(ship.id) ? [] : { ...sighting, ship };
    })
    .sort((a, b) => b.radius - a.radius);
}

/** The ship that a click means: the nearest to it that `suits`, within `slack` pixels. Or 0. */
export function pickShip(moment: Moment, camera: Camera, click: { x: number; y: number }, slack: number, suits: (ship: Ship) => boolean): number {
  const miss = ({ x, y, radius }: Sighted): number => Math.hypot(x - click.x, y - click.y) - radius;
  const near = shipsInSight(moment, camera).filter((seen) => miss(seen) <= slack && suits(seen.ship));
  return near.sort((a, b) => miss(a) - miss(b))[0]?.ship.id ?? 0;
}

function arrow(camera: Camera, point: Vec3, colour: Color, circle: number): Marker {
  const { x, y } = camera.size;
  const [angle, reach] = [camera.bearing(point), circle * Math.min(x, y)];
  return { kind: 'arrow', colour, angle, radius: 0, x: x / 2 + reach * Math.cos(angle), y: y / 2 + reach * Math.sin(angle) };
}

function labels(moment: Moment, camera: Camera): Marker[] {
  const inSight = shipsInSight(moment, camera);
  const markers: Marker[] = [];
  for (const { ship, x, y, radius } of inSight) {
    const entry = moment.roster.get(ship.id);
    const overlaps = markers.some((other) => Math.abs(other.x - x) < 70 && Math.abs(other.y - y) < 22);
    if (!entry || overlaps || markers.length === MAX_LABELS) continue;
    markers.push({
      kind: entry.solid ? 'label' : 'object', x, y, radius: Math.min(1.3 * radius + 10, 90), colour: shipColour(moment, ship.id),
      text: entry.kind || entry.name, share: entry.health / entry.fullHealth,
    });
  }

  // Keeps a player who has lost sight of everyone from flying on into empty space.
  if (moment.own && !inSight.some(({ ship }) => isQuarry(moment, ship))) {
    const [nearest] = moment.ships.filter((ship) => isQuarry(moment, ship)).sort((a, b) => distance(a.position, camera.eye) - distance(b.position, camera.eye));
    if (nearest) markers.push(arrow(camera, nearest.position, PALE, 0.37));
  }
  return markers;
}

function isQuarry(moment: Moment, { id }: Ship): boolean {
  return moment.isEnemy(id) && !moment.isObject(id);
}

/** The brackets close in as a timed lock goes on, and are green once a shot would be accepted. */
function lock(moment: Moment, camera: Camera, pilot: Pilot, own: Ship, target: Ship): Marker {
  const fault = pilot.fault(moment, target.position);
  const share = moment.room.weapons[pilot.weapon]?.lockSeconds ? moment.lockProgress(target.id) : 1;
  const colour = !fault && share >= 1 ? GREEN : AMBER;
  const seen = camera.sight(target.position, moment.radius(target.id));
  if (!seen) return arrow(camera, target.position, colour, 0.34);
  const state = fault ? explain(fault) : share < 1 ? 'locking' : 'lock';
  const radius = 1.3 * seen.radius + 10 + (fault ? 0 : 30 * (1 - share));
  return { ...seen, kind: 'lock', colour, radius, text: `${state} · ${distance(own.position, target.position).toFixed(0)} m` };
}

function sights(moment: Moment, camera: Camera, pilot: Pilot, own: Ship): Marker[] {
  const diamond = (point: Vec3, radius: number, colour: Color): Marker => {
    const seen = camera.sight(point);
    return seen ? { ...seen, kind: 'threat', colour, radius } : arrow(camera, point, colour, 0.3);
  };
  const ahead = camera.sight(new Vector3().copy(own.position).addScaledVector(own.nose, 100 * moment.radius(own.id)));
  const shipsOf = (ids: Iterable<number>): Ship[] => [...ids].flatMap((id) => moment.ship(id) ?? []);
  const hunters = moment.cockpit.warnings.filter(({ progress }) => progress > 0).map(({ ship }) => ship);
  return [
    ...(ahead ? [{ ...ahead, kind: 'crosshair', colour: PALE, radius: 11 } as const] : []),
    ...shipsOf(new Set([pilot.picked, ...pilot.targets])).map((target) => lock(moment, camera, pilot, own, target)),
    ...shipsOf(hunters).map(({ position }) => diamond(position, 18, AMBER)),
    ...moment.threats.slice(0, MAX_THREATS).map(({ position }) => diamond(position, 7, RED)),
    ...(pilot.intercepting ? [diamond(pilot.intercepting.position, 13, GREEN)] : []),
  ];
}

export function drawMarkers(moment: Moment, camera: Camera, pilot: Pilot): void {
  const markers = [...labels(moment, camera), ...(moment.own ? sights(moment, camera, pilot, moment.own) : [])];
  setList(find('#markers'), 'marker', markers, (element, { kind, x, y, radius, colour, text = '', share = 0, angle = 0 }) => {
    element.className = kind;
    element.style.transform = `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px) rotate(${angle}rad)`;
    element.style.setProperty('--radius', `${radius.toFixed(0)}px`);
    setColour(element, colour);
    setShare(element, share);
    setText(element.firstElementChild!, text);
  });
}
