import { CubicBezierCurve3, Vector3 } from 'three';
import type { Lights } from './lights.js';
import type { Look } from './missiles.js';

const MAX_TRAILS = 600;
const LASTS_SECONDS = 2.5;
const STEP_SECONDS = 0.06;

interface Mark {
  at: Vector3;
  way: Vector3;
  seconds: number;
}

interface Trail {
  look: Look;
  /** Where the missile was last drawn. */
  head: Mark;
  /** The oldest first. */
  marks: Mark[];
}

/** The paths that missiles have flown, which linger a moment after them. */
export class Trails {
  private readonly trails = new Map<number, Trail>();

  /** False if there is no room for the missile's trail. */
  extend(id: number, isOwn: boolean, at: Vector3, way: Vector3, look: Look, seconds: number): boolean {
    let trail = this.trails.get(id);
    if (!trail) {
      if (this.trails.size >= MAX_TRAILS && !isOwn) return false;
      const first = { at: at.clone(), way: way.clone(), seconds };
      trail = (isOwn && id > 0 && this.takePredicted(at, look, seconds)) || { look, head: { ...first, at: at.clone(), way: way.clone() }, marks: [first] };
      this.trails.set(id, trail);
    }
    trail.head.at.copy(at);
    trail.head.way.copy(way);
    trail.head.seconds = seconds;
    fillIn(trail);
    return true;
  }

  draw(lights: Lights, seconds: number): void {
    for (const [id, { head, look, marks }] of this.trails) {
      if (seconds - head.seconds > LASTS_SECONDS) this.trails.delete(id);
      while (marks.length > 1 && seconds - marks[1]!.seconds > LASTS_SECONDS) marks.shift();
      for (let i = 0; i <= marks.length; i++) {
        const mark = marks[i] ?? head;
        const left = Math.max(1 - (seconds - mark.seconds) / LASTS_SECONDS, 0);
        const strength = i === 0 ? 0 : 1.25 * left ** 1.6;
        lights.ribbon(mark.at, mark.way, look.size * (0.26 - 0.12 * left), look.colour, strength, i === 0);
      }
    }
  }

  /** The player's missile changes its id when the server names it, and keeps its trail. */
  private takePredicted(at: Vector3, look: Look, seconds: number): Trail | undefined {
    const [nearest] = [...this.trails]
      .filter(([id, trail]) => id < 0 && trail.look.colour === look.colour && trail.head.seconds < seconds)
      .sort(([, a], [, b]) => b.head.seconds - a.head.seconds || a.head.at.distanceTo(at) - b.head.at.distanceTo(at));
    if (nearest) this.trails.delete(nearest[0]);
    return nearest?.[1];
  }
}

/** Adds marks along a curve up to the head, so that a trail is as smooth at any frame rate. */
function fillIn({ head, marks }: Trail): void {
  const last = marks.at(-1)!;
  const gap = head.seconds - last.seconds;
  const steps = Math.min(Math.floor(gap / STEP_SECONDS), LASTS_SECONDS / STEP_SECONDS);
  if (steps < 1) return;
  const third = last.at.distanceTo(head.at) / 3;
  const curve = new CubicBezierCurve3(last.at, last.at.clone().addScaledVector(last.way, third), head.at.clone().addScaledVector(head.way, -third), head.at);
  for (let step = 1; step <= steps; step++) {
    const share = step / steps;
    marks.push({ at: curve.getPoint(share), way: last.way.clone().lerp(head.way, share), seconds: last.seconds + gap * share });
  }
}
