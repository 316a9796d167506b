// Joins a server, chases the nearest ship, fires until a missile hits, and leaves.
//
//   npm start -- 127.0.0.1:7777 [FINGERPRINT]

import { EventType } from '../generated/homing/fb/event-type';
import { Parcel } from '../generated/homing/fb/parcel';
import { Refusal } from '../generated/homing/fb/refusal';
import { Roster } from '../generated/homing/fb/roster';
import { ShipState } from '../generated/homing/fb/ship-state';
import { dial } from './frames';
import { Vector } from './messages';
import { items, Listener, Session, World } from './session';

const SHOT_INTERVAL_MS = 500;

function lineBetween(from: ShipState, to: ShipState): Vector {
  const [a, b] = [from.position()!, to.position()!];
  return [b.x() - a.x(), b.y() - a.y(), b.z() - a.z()];
}

/** The unit direction of `line` in the ship's own axes: right, up and ahead. */
function seenFrom(ship: ShipState, line: Vector): Vector {
  const q = ship.rotation()!;
  const [x, y, z, w] = [q.x(), q.y(), q.z(), q.w()];
  const along = (...axis: Vector) =>
    (axis[0] * line[0] + axis[1] * line[1] + axis[2] * line[2]) / Math.hypot(...line);
  return [
    along(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
    along(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
    along(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
  ];
}

class Hunter implements Listener {
  private nextShotAt = 0;
  private newestSeen = 0n;
  private readonly unlockable = new Set<number>();

  constructor(private readonly session: Session) {}

  onRoom(): void {
    this.newestSeen = 0n;
  }

  onWorld(world: World): void {
    for (const missile of world.missiles) {
      if (missile.owner() === this.session.ship && missile.id() > this.newestSeen) {
        this.newestSeen = missile.id();
        console.log(`missile ${missile.id()} is chasing ship ${missile.target()}`);
      }
    }
    const own = world.ships.find((ship) => ship.id() === this.session.ship);
    const others = world.ships.filter((ship) => ship !== own && !this.unlockable.has(ship.id()));
    if (own !== undefined && others.length > 0) {
      const range = (ship: ShipState) => Math.hypot(...lineBetween(own, ship));
      this.chase(own, others.sort((a, b) => range(a) - range(b))[0]);
    }
  }

  onParcel(parcel: Parcel): void {
    const roster = parcel.roster();
    if (roster !== null) {
      this.readRoster(roster);
    }
    for (const answer of items(parcel.answersLength(), (i) => parcel.answers(i))) {
      const refusal = answer.refusal();
      const why = parcel.reason() ?? Refusal[refusal];
      const verdict = refusal === Refusal.None ? 'accepted' : `refused (${why})`;
      console.log(`shot ${answer.shot()}: ${verdict}`);
    }
    for (const event of items(parcel.eventsLength(), (i) => parcel.events(i))) {
      if (event.type() === EventType.Hit && event.by() === this.session.ship) {
        console.log(`missile ${event.missile()} hit ship ${event.ship()}`);
        this.session.leave();
      }
    }
  }

  private readRoster(roster: Roster): void {
    if (roster.fresh()) {
      this.unlockable.clear();
    }
    for (const ship of items(roster.removedLength(), (i) => roster.removed(i))) {
      this.unlockable.delete(ship);
    }
    for (const entry of items(roster.changedLength(), (i) => roster.changed(i))) {
      if (entry.lockable()) {
        this.unlockable.delete(entry.id());
      } else {
        this.unlockable.add(entry.id());
      }
    }
  }

  private chase(own: ShipState, target: ShipState): void {
    const line = lineBetween(own, target);
    const [right, up, ahead] = seenFrom(own, line);
    this.session.controls = {
      pitch: 3 * up,
      yaw: ahead < 0 ? 1 : 3 * right,
      roll: 0,
      throttle: Math.hypot(...line) > 10 ? 1 : 0,
      locking: { weapon: 0, targets: [target.id()] },
    };
    if (ahead > 0.8 && performance.now() >= this.nextShotAt) {
      this.nextShotAt = performance.now() + SHOT_INTERVAL_MS;
      this.session.fire(0, line, target.id());
    }
  }
}

async function main(address = '127.0.0.1:7777', fingerprint?: string): Promise<void> {
  const session = new Session(await dial(address, fingerprint));
  await session.play({ name: 'typescript' }, new Hunter(session));
}

main(process.argv[2], process.argv[3]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
