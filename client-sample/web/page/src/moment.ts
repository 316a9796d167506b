import type {
  Client, Cockpit, Frame, Room, RosterEntry, Ship, ShipSpec, Vec3, Weapon,
} from 'homing-client';
import { Vector3 } from 'three';

/** A missile that chases the player. */
export interface Threat {
  id: number;
  owner: number;
  position: Vector3;
  velocity: Vector3;
  metres: number;
}

/** Everything that one picture is drawn from, and the questions that its parts ask of it. */
export class Moment {
  readonly frame: Frame;
  readonly room: Room;
  readonly roster: ReadonlyMap<number, RosterEntry>;
  readonly cockpit: Cockpit;
  readonly ships: Ship[];
  /** 0 for a spectator. */
  readonly ownId: number;
  /** Undefined while the player is dead. */
  readonly own: Ship | undefined;
  /** The nearest first. */
  readonly threats: Threat[];

  constructor(readonly client: Client, readonly seconds: number, readonly elapsed: number) {
    this.frame = client.frame();
    this.room = client.room;
    this.roster = client.roster();
    this.cockpit = client.cockpit();
    this.ships = [...this.frame.ships];
    this.ownId = client.shipId;
    this.own = this.frame.own;
    this.threats = this.own ? findThreats(this.frame, this.own) : [];
  }

  /** The radius of an ordinary ship, which sets the scale of every effect. */
  get unit(): number {
    return (this.room.classes[0]?.ship ?? this.room.ship).radius;
  }

  ship(id: number): Ship | undefined {
    return this.frame.ships.get(id);
  }

  name(id: number): string {
    return this.roster.get(id)?.name ?? 'somebody';
  }

  radius(id: number): number {
    return this.roster.get(id)?.radius ?? this.unit;
  }

  /** Such as a pickup. */
  isObject(id: number): boolean {
    return Boolean(this.roster.get(id)?.kind);
  }

  isOwn(id: number): boolean {
    return id !== 0 && id === this.ownId;
  }

  isEnemy(id: number): boolean {
    const [own, other] = [this.roster.get(this.ownId), this.roster.get(id)];
    return !!own && !!other && own !== other && (own.team === '' || own.team !== other.team);
  }

  spec(id: number): ShipSpec {
    return this.isOwn(id) ? this.cockpit.ship : (this.classOf(id)?.ship ?? this.room.ship);
  }

  /** The weapons that the player may fire, as indices into the room's. */
  get carried(): readonly number[] {
    return this.classOf(this.ownId)?.weapons ?? [...this.room.weapons.keys()];
  }

  /** The carried flare or interceptor, which has a button of its own. */
  get defence(): number | undefined {
    return this.carried.find((index) => {
      const { decoyRange, intercepts } = this.room.weapons[index]!;
      return decoyRange > 0 || intercepts;
    });
  }

  lockProgress(id: number): number {
    return this.cockpit.locks.find((lock) => lock.ship === id)?.progress ?? 0;
  }

  /** The share of the way that a ball gets before it meets an obstacle. */
  clearShare(from: Vec3, to: Vec3, radius = 0): number {
    return this.client.sweep(from, to, radius);
  }

  private classOf(id: number): Room['classes'][number] | undefined {
    const name = this.roster.get(id)?.shipClass;
    return this.room.classes.find((shipClass) => shipClass.name === name);
  }
}

export function shapeOf(weapon: Weapon): 'flare' | 'round' | 'missile' {
  if (weapon.decoyRange > 0) return 'flare';
  return weapon.turnRate === 0 && weapon.next.weapon === '' ? 'round' : 'missile';
}

export function distance(from: Vec3, to: Vec3): number {
  return Math.hypot(to.x - from.x, to.y - from.y, to.z - from.z);
}

function findThreats({ missiles }: Frame, own: Ship): Threat[] {
  const threats: Threat[] = [];
  for (let i = 0; i < missiles.count; i++) {
    if (missiles.targets[i] !== own.id || missiles.opacities[i] === 0) continue;
    const position = new Vector3().fromArray(missiles.matrices, 16 * i + 12);
    const velocity = new Vector3().fromArray(missiles.matrices, 16 * i + 8).multiplyScalar(missiles.speeds[i]!);
    const metres = distance(position, own.position);
    threats.push({ id: missiles.ids[i]!, owner: missiles.owners[i]!, position, velocity, metres });
  }
  return threats.sort((a, b) => a.metres - b.metres);
}
