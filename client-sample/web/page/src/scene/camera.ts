import type { Vec3 } from 'homing-client';
import { PerspectiveCamera, Quaternion, Vector2, Vector3 } from 'three';

/** A ship looks along +Z, and a three.js camera along -Z. */
const HALF_TURN = new Quaternion(0, 1, 0, 0);

/** About 57 degrees across the screen's shorter side. */
const HALF_VIEW_TANGENT = 0.54;

/** Where something is on the screen, and how large, in CSS pixels. */
export interface Sighting {
  x: number;
  y: number;
  radius: number;
}

export class Camera {
  readonly lens = new PerspectiveCamera();
  readonly eye = this.lens.position;
  readonly size = new Vector2(1, 1);

  /** How many CSS pixels a metre covers from a metre away. */
  focalLength = 1000;

  private readonly scratch = new Vector3();

  /** Looks along the nose of `rotation`. A `widening` above 1 takes in more. */
  place(eye: Vector3, rotation: Quaternion, near: number, far: number, widening = 1): void {
    const { lens, size } = this;
    this.focalLength = Math.min(size.x, size.y) / 2 / (HALF_VIEW_TANGENT * widening);
    lens.position.copy(eye);
    lens.quaternion.copy(rotation).multiply(HALF_TURN);
    lens.fov = (Math.atan(size.y / 2 / this.focalLength) * 360) / Math.PI;
    lens.aspect = size.x / size.y;
    lens.near = near;
    lens.far = far;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
  }

  /** How many pixels a length covers at that place. */
  pixels(point: Vec3, length: number): number {
    return (length * this.focalLength) / this.eye.distanceTo(point);
  }

  /** Null for a point that is behind the camera or off the screen. */
  sight(point: Vec3, radius = 0): Sighting | null {
    const view = this.toView(point);
    const scale = this.focalLength / view.z;
    const x = this.size.x / 2 + view.x * scale;
    const y = this.size.y / 2 + view.y * scale;
    const inside = view.z > this.lens.near && x > 0 && y > 0 && x < this.size.x && y < this.size.y;
    return inside ? { x, y, radius: radius * scale } : null;
  }

  /** The angle on the screen, clockwise from the right, at which a point lies from the centre. */
  bearing(point: Vec3): number {
    const view = this.toView(point);
    return Math.atan2(view.y, view.x);
  }

  /** X is right, Y is down and Z is ahead. */
  private toView(point: Vec3): Vector3 {
    const view = this.scratch.copy(point).applyMatrix4(this.lens.matrixWorldInverse);
    return view.set(view.x, -view.y, -view.z);
  }
}
