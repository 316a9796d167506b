import type { Ship } from 'homing-client';
import { Euler, MathUtils, Quaternion, Vector2, Vector3 } from 'three';
import type { Moment } from '../moment.js';
import type { Camera } from './camera.js';

const RADIANS_PER_PIXEL = 0.006;
const IDLE_RADIANS_PER_SECOND = 0.05;

/** In the ship's radii and axes. */
const CHASE_OFFSET = new Vector3(0, 2.4, -8.2);

/** The share of a gap that closes in this frame, whatever the frame rate. */
export function eased(perSecond: number, elapsed: number): number {
  return 1 - Math.exp(-perSecond * elapsed);
}

/** Moves the camera: behind the player's ship, around a ship, or around the whole arena. */
export class Rig {
  /** The ship that a spectator watches, or 0 for the arena. */
  followed = 0;
  /** Whether a player sees their ship from around it. */
  orbiting = false;
  /** Turns the camera, to move its subject from the middle toward an edge, which is at 1. */
  readonly aside = new Vector2();

  private readonly subject = new Vector3();
  private readonly rotation = new Quaternion();
  private readonly angles = new Euler(0.15, -0.5, 0, 'YXZ');
  private life: number | undefined;
  private dragged = false;
  private zoom = 1;
  private distance = 0;
  private widening = 1;

  follow(ship: number): void {
    this.followed = ship;
    this.zoom = 1;
  }

  followNext(moment: Moment): void {
    this.follow(moment.ships.find(({ id }) => id > this.followed && !moment.isObject(id))?.id ?? 0);
  }

  drag(x: number, y: number): void {
    this.dragged ||= x !== 0 || y !== 0;
    this.angles.y -= x * RADIANS_PER_PIXEL;
    this.angles.x = MathUtils.clamp(this.angles.x + y * RADIANS_PER_PIXEL, -1.5, 1.5);
  }

  magnify(factor: number): void {
    this.zoom = MathUtils.clamp(this.zoom / factor, 0.2, 6);
  }

  place(camera: Camera, moment: Moment): void {
    if (!moment.roster.has(this.followed)) this.followed = 0;
    const watched = moment.ownId || this.followed;
    const ship = moment.ship(watched);
    const offset = moment.ownId && !this.orbiting ? this.chase(moment, ship) : this.orbit(moment, watched, ship);
    const eye = offset.applyQuaternion(this.rotation).add(this.subject);

    // The picture's nearest corners are well within this of the eye, so no wall cuts them.
    const clearance = watched ? moment.radius(watched) / 2 : moment.room.level.size / 400;
    if (watched) {
      const from = new Vector3().copy(ship?.position ?? this.subject);
      eye.lerp(from, 1 - moment.clearShare(from, eye, clearance));
    }
    this.widening += ((moment.cockpit.boostSeconds > 0 ? 1.25 : 1) - this.widening) * eased(4, moment.elapsed);
    const { x, y } = this.aside.clone().multiply(camera.size).divideScalar(2 * camera.focalLength);
    const look = new Quaternion().setFromEuler(new Euler(Math.atan(y), Math.atan(x))).premultiply(this.rotation);
    camera.place(eye, look, clearance * 0.4, moment.room.level.size * 10, this.widening);
  }

  /** Without a ship the camera stays where it was, to show the wreck. */
  private chase(moment: Moment, ship: Ship | undefined): Vector3 {
    if (ship) {
      this.subject.copy(ship.position);
      this.rotation.slerp(new Quaternion().copy(ship.rotation), ship.life === this.life ? eased(6, moment.elapsed) : 1);
      this.life = ship.life;
    }
    return CHASE_OFFSET.clone().multiplyScalar(moment.radius(moment.ownId) * Math.max(this.zoom, 0.6));
  }

  private orbit(moment: Moment, watched: number, ship: Ship | undefined): Vector3 {
    const { elapsed, room } = moment;
    this.life = undefined;
    if (!this.dragged) this.angles.y += IDLE_RADIANS_PER_SECOND * elapsed;
    // From outside the arena, a low eye would see the underside of the ground.
    const isOverGround = !watched && !!room.level.mesh;
    if (isOverGround) this.angles.x = Math.max(this.angles.x, 0.5);
    this.rotation.setFromEuler(this.angles);

    const share = this.distance > 0 ? eased(5, elapsed) : 1;
    // Without its velocity, a fast ship would outrun the view.
    if (ship) this.subject.addScaledVector(ship.velocity, elapsed).lerp(ship.position, share);
    if (!watched) this.subject.multiplyScalar(1 - share);
    const wanted = watched ? moment.radius(watched) * 16 : room.level.size * (isOverGround ? 0.5 : 0.85);
    this.distance += (wanted * this.zoom - this.distance) * share;
    return new Vector3(0, 0, -this.distance);
  }
}
