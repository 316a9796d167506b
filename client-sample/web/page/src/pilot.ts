import type { FireOptions, Refusal, Ship, Vec3, Weapon } from 'homing-client';
import { MathUtils, Vector3 } from 'three';
import { distance, type Moment, shapeOf, type Threat } from './moment.js';

/** Jitter can bring two commands closer together than they were sent. */
const COOLDOWN_MARGIN_SECONDS = 0.04;

/** A refused shot starts no cooldown, but a held trigger must not flood the server. */
const RETRY_SECONDS = 0.3;

/** A ship that is being locked counts as this much nearer the nose than one that only crosses. */
const LOYALTY_DEGREES = 10;

const REFUSALS: Partial<Record<Refusal, string>> = {
  unknown_target: 'the target is gone',
  not_alive: 'you have no ship',
  cooldown: 'still reloading',
  out_of_range: 'out of range',
  out_of_angle: 'turn toward the target',
  obstructed: 'an obstacle is in the way',
  too_many_missiles: 'the room is full of missiles',
  forbidden: 'the rules forbid it',
  stale: 'it reached the server too late',
  no_lock: 'hold the target until it is locked',
  empty: 'out of ammunition',
  not_carried: 'your class does not carry that weapon',
};

export function explain(refusal: Refusal): string {
  return REFUSALS[refusal] ?? refusal;
}

/** The player's choices: the weapon, the targets, and when the trigger becomes a shot. */
export class Pilot {
  weapon = 0;
  /** The ship that the player picked, or 0. */
  picked = 0;
  /** Whom the weapon would fire at: the picked ship, and then the enemies nearest the nose. */
  targets: number[] = [];
  /** The missile that it would fire at instead. */
  intercepting: Threat | undefined;

  private pulled = false;
  private readonly lastShots = new Map<number, { id: number; at: number; wait: number }>();

  /** `slot` is a place among the carried weapons. */
  chooseWeapon(moment: Moment, slot: number): void {
    this.weapon = moment.carried[slot] ?? this.weapon;
  }

  nextWeapon(moment: Moment): void {
    this.chooseWeapon(moment, (moment.carried.indexOf(this.weapon) + 1) % moment.carried.length);
  }

  /** Picks the next enemy outward from the nose. */
  nextTarget(moment: Moment): void {
    const enemies = enemiesByAngle(moment, []);
    this.picked = enemies[(enemies.indexOf(this.picked || (this.targets[0] ?? 0)) + 1) % enemies.length] ?? 0;
  }

  /** Fires once, as soon as the weapon is ready and a lock in progress is complete. */
  pullTrigger(): void {
    this.pulled = true;
  }

  update(moment: Moment, triggerHeld: boolean): void {
    if (!moment.ship(this.picked)) this.picked = 0;
    if (!moment.carried.includes(this.weapon)) this.chooseWeapon(moment, 0);
    this.chooseTargets(moment);
    const weapon = moment.room.weapons[this.weapon];
    if (!moment.own || !weapon) {
      this.pulled = false;
      return;
    }
    if (weapon.lockSeconds > 0 || weapon.locks > 1) moment.client.lock(this.weapon, this.targets);
    else moment.client.lock(this.weapon, []);

    const isLocking = weapon.lockSeconds > 0 && !this.intercepting && this.targets.length > 0 &&
      this.targets.every((id) => moment.lockProgress(id) < 1);
    const isLoaded = moment.cockpit.ammunition[this.weapon]?.shots !== 0;
    const hasUse = this.targets.length > 0 || !!this.intercepting || weapon.lockSeconds === 0;
    // A held trigger waits for a good shot. A pull asks the server, which gives its reason.
    const wanted = this.pulled || (triggerHeld && isLoaded && hasUse);
    if (wanted && !isLocking && this.readiness(moment, this.weapon) === 1) {
      this.fire(moment, this.weapon, this.aim(moment, moment.own, weapon, this.intercepting));
      this.pulled = false;
    }
  }

  /** Drops a flare, or shoots at the nearest missile in reach. */
  defend(moment: Moment): void {
    const { defence, own } = moment;
    if (!own || defence === undefined || this.readiness(moment, defence) < 1) return;
    const [weapon, missile] = [moment.room.weapons[defence]!, this.missileInReach(moment, defence)];
    if (missile || shapeOf(weapon) === 'flare') this.fire(moment, defence, this.aim(moment, own, weapon, missile));
  }

  hearRefusal(shot: number): void {
    for (const last of this.lastShots.values()) {
      if (last.id === shot) last.wait = Math.min(last.wait, RETRY_SECONDS);
    }
  }

  /** From 0 after a shot to 1 when the weapon is ready. */
  readiness(moment: Moment, weapon: number): number {
    const last = this.lastShots.get(weapon);
    return last ? Math.min((moment.seconds - last.at) / last.wait, 1) : 1;
  }

  /** Why the server would refuse to lock something there, as far as the drawn world tells. */
  fault(moment: Moment, point: Vec3, index = this.weapon): Refusal | undefined {
    const [own, weapon] = [moment.own, moment.room.weapons[index]];
    if (!own || !weapon) return 'not_alive';
    if (distance(own.position, point) > weapon.lockRange) return 'out_of_range';
    if (degreesOffNose(own, point) > weapon.lockAngle) return 'out_of_angle';
    return moment.clearShare(own.position, point) < 1 ? 'obstructed' : undefined;
  }

  private chooseTargets(moment: Moment): void {
    const weapon = moment.room.weapons[this.weapon];
    const seeks = weapon && shapeOf(weapon) !== 'flare';
    const wanted = seeks ? new Set([this.picked, ...enemiesByAngle(moment, this.targets)]) : [];
    this.targets = [];
    for (const id of wanted) {
      const ship = moment.ship(id);
      if (this.targets.length === weapon?.locks) break;
      if (ship && !this.fault(moment, ship.position)) this.targets.push(id);
    }
    this.intercepting = this.missileInReach(moment, this.weapon);
  }

  private missileInReach(moment: Moment, weapon: number): Threat | undefined {
    if (!moment.room.weapons[weapon]?.intercepts) return undefined;
    return moment.threats.find(({ owner, position }) => moment.isEnemy(owner) && !this.fault(moment, position, weapon));
  }

  private aim(moment: Moment, own: Ship, weapon: Weapon, missile: Threat | undefined): FireOptions {
    if (shapeOf(weapon) === 'flare') return { aim: new Vector3().sub(own.nose) };
    if (missile) return { aim: lead(own, weapon, missile.position, missile.velocity), targetMissile: missile.id };
    const [best] = [...this.targets].sort((a, b) => moment.lockProgress(b) - moment.lockProgress(a));
    if (shapeOf(weapon) === 'missile') return { target: best ?? this.picked };

    // Keys and thumbs are too coarse to aim a gun with. Its target is drawn in the past.
    const ship = moment.ship(best ?? 0);
    if (!ship) return {};
    const { delayMs, roundTripMs } = moment.client.stats();
    const place = new Vector3().copy(ship.position).addScaledVector(ship.velocity, (delayMs + roundTripMs) / 1000);
    return { aim: lead(own, weapon, place, ship.velocity), target: weapon.lockSeconds > 0 ? ship.id : 0 };
  }

  private fire(moment: Moment, weapon: number, options: FireOptions): void {
    const id = moment.client.fire({ weapon, ...options });
    const wait = moment.room.weapons[weapon]!.cooldown + COOLDOWN_MARGIN_SECONDS;
    if (id !== undefined) this.lastShots.set(weapon, { id, at: moment.seconds, wait });
  }
}

function degreesOffNose(ship: Ship, point: Vec3): number {
  return MathUtils.radToDeg(new Vector3().subVectors(point, ship.position).angleTo(new Vector3().copy(ship.nose)));
}

/** Those that may be locked, outward from the nose. */
function enemiesByAngle(moment: Moment, favoured: number[]): number[] {
  const { own } = moment;
  if (!own) return [];
  return moment.ships
    .filter(({ id }) => moment.isEnemy(id) && moment.roster.get(id)?.lockable)
    .map(({ id, position }) => ({ id, angle: degreesOffNose(own, position) - (favoured.includes(id) ? LOYALTY_DEGREES : 0) }))
    .sort((a, b) => a.angle - b.angle)
    .map(({ id }) => id);
}

/** The aim at which a straight shot meets something that keeps its course. */
function lead(own: Ship, weapon: Weapon, position: Vec3, velocity: Vec3): Vector3 {
  const line = new Vector3().subVectors(position, own.position).normalize();
  const across = new Vector3().copy(velocity).addScaledVector(own.velocity, -weapon.inheritVelocity).projectOnPlane(line);
  const alongSquared = weapon.speed ** 2 - across.lengthSq();
  return alongSquared > 0 ? across.addScaledVector(line, Math.sqrt(alongSquared)).normalize() : line;
}
