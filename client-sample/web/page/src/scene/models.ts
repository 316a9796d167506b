// The ships, each about one unit in radius with its nose along +Z.

import { BufferGeometry, Float32BufferAttribute, Vector3 } from 'three';

/** Red, green and blue, and then how much it shines in its owner's colour. */
type Paint = readonly [number, number, number, number];
type Triple = readonly [number, number, number];

const HULL: Paint = [0.7, 0.74, 0.82, 0];
const DARK: Paint = [0.2, 0.23, 0.31, 0];
const TRIM: Paint = [0.1, 0.1, 0.1, 1];
const GLASS: Paint = [0.02, 0.05, 0.1, 0.35];

/** A cut through a part: its centre, its scale, and the paint from there to the next cut. */
type Cut = readonly [x: number, y: number, z: number, scale: number, paint?: Paint];

/** A skin over cuts, each a polygon on the axes `u` and `v`. Off the centre line, it has a twin. */
function part(sides: number, u: Triple, v: Triple, ...cuts: Cut[]): number[] {
  const corner = ([x, y, z, scale]: Cut, side: number): Vector3 => {
    const angle = (2 * Math.PI * side) / sides;
    return new Vector3(x, y, z)
      .addScaledVector(new Vector3(...u), scale * Math.cos(angle))
      .addScaledVector(new Vector3(...v), scale * Math.sin(angle));
  };
  const capOf = ([x, y, z, , paint]: Cut): Cut => [x, y, z, 0, paint];
  const vertices: number[] = [];
  const mirrors = cuts[0]![0] === 0 ? [1] : [1, -1];
  let from = capOf(cuts[0]!);
  for (const to of [...cuts, capOf(cuts.at(-1)!)]) {
    for (let side = 0; side < sides; side++) {
      const [a, b, c, d] = [corner(from, side), corner(from, side + 1), corner(to, side + 1), corner(to, side)];
      for (const mirror of mirrors) {
        for (const { x, y, z } of [a, b, c, a, c, d]) vertices.push(x * mirror, y, z, ...(from[4] ?? DARK));
      }
    }
    from = to;
  }
  return vertices;
}

function assemble(...parts: number[][]): BufferGeometry {
  const all = parts.flat();
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(all.filter((_, i) => i % 7 < 3), 3))
    .setAttribute('paint', new Float32BufferAttribute(all.filter((_, i) => i % 7 >= 3), 4));
}

export interface Model {
  geometry: BufferGeometry;
  nozzles: Vector3[];
}

const pair = (x: number, y: number, z: number): Vector3[] => [new Vector3(x, y, z), new Vector3(-x, y, z)];

export const MODELS = {
  jet: {
    nozzles: pair(0.3, 0, -1.08),
    geometry: assemble(
      part(6, [0.3, 0, 0], [0, 0.19, 0], [0, -0.05, 1.8, 0, DARK], [0, -0.03, 1.35, 0.33, HULL], [0, 0, 0.5, 0.75, HULL], [0, 0, -0.3, 1, HULL], [0, 0, -1.1, 0.3]),
      part(6, [0.12, 0, 0], [0, 0.13, 0], [0, 0.05, 1.05, 0, GLASS], [0, 0.14, 0.55, 1, GLASS], [0, 0.15, 0.2, 0.9, DARK], [0, 0.15, -0.7, 0.2]),
      part(4, [0, 0, 0.75], [0, 0.06, 0], [0.15, 0, -0.05, 1, DARK], [0.55, -0.02, -0.32, 0.68, HULL], [1.05, -0.07, -0.56, 0.38, TRIM], [1.15, -0.08, -0.61, 0.32, HULL], [1.38, -0.11, -0.72, 0.2]),
      part(4, [0, 0, 0.2], [0, 0.025, 0], [0.12, 0, 0.8, 1, HULL], [0.42, 0.02, 0.6, 0.5, TRIM], [0.52, 0.03, 0.52, 0.3]),
      part(8, [0.16, 0, 0], [0, 0.16, 0], [0.3, -0.03, 0.3, 0.7], [0.3, 0, -0.2, 1, HULL], [0.3, 0, -0.7, 1, DARK], [0.3, 0, -1.02, 0.8, TRIM]),
      part(4, [0, 0, 0.3], [0.03, 0, 0], [0.34, 0.1, -0.55, 1, HULL], [0.52, 0.46, -0.84, 0.5, TRIM], [0.58, 0.58, -0.95, 0.32]),
      part(4, [0.04, 0, 0], [0, 0.04, 0], [1.38, -0.11, 0.05, 0, TRIM], [1.38, -0.11, -0.3, 1], [1.38, -0.11, -0.98, 1, TRIM]),
    ),
  },
  mech: {
    nozzles: pair(0.22, 0.22, -0.6),
    geometry: assemble(
      part(6, [0.52, 0, 0], [0, 0, 0.42], [0, -0.2, 0, 0.6], [0, 0.02, 0, 0.45, HULL], [0, 0.52, 0.03, 1, HULL], [0, 0.74, 0, 0.55]),
      part(6, [0.17, 0, 0], [0, 0, 0.22], [0, 0.72, 0.08, 0.9, TRIM], [0, 0.84, 0.1, 1, HULL], [0, 0.98, 0.06, 0.6]),
      part(4, [0.18, 0.15, 0], [-0.18, 0.15, 0], [0.7, 0.66, 0.4, 0.85, HULL], [0.7, 0.66, 0, 1, TRIM], [0.7, 0.66, -0.12, 1, HULL], [0.7, 0.66, -0.35, 0.8]),
      part(6, [0.11, 0, 0], [0, 0.11, 0], [0.68, 0.25, 0.95, 0.5], [0.68, 0.25, 0.35, 0.6, HULL], [0.68, 0.28, -0.2, 1.2]),
      part(6, [0.15, 0, 0], [0, 0.2, 0], [0.22, 0.4, -0.15, 1.1], [0.22, 0.25, -0.55, 0.8, TRIM]),
      part(4, [0.17, 0, 0], [0, 0, 0.2], [0.25, -0.1, 0, 1, HULL], [0.38, -0.42, 0.2, 1, TRIM], [0.39, -0.5, 0.15, 0.9], [0.42, -0.85, -0.1, 0.6, HULL], [0.44, -1, 0, 1.6]),
    ),
  },
  gunship: {
    nozzles: pair(0.9, 0, -0.98),
    geometry: assemble(
      part(6, [0.46, 0, 0], [0, 0.3, 0], [0, -0.1, 1.25, 0.35, GLASS], [0, 0, 0.65, 0.9, HULL], [0, 0, -0.25, 1.05, TRIM], [0, 0, -0.35, 1.05, HULL], [0, 0.06, -1.1, 0.45]),
      part(4, [0, 0, 0.38], [0, 0.08, 0], [0.3, 0, -0.1, 1], [0.85, 0, -0.2, 0.8]),
      part(8, [0.25, 0, 0], [0, 0.25, 0], [0.9, 0, 0.6, 0.7, TRIM], [0.9, 0, 0.45, 0.95, HULL], [0.9, 0, -0.5, 1], [0.9, 0, -0.9, 0.7, TRIM]),
      part(4, [0, 0, 0.25], [0.025, 0, 0], [0.95, 0.2, -0.35, 1, HULL], [1.05, 0.48, -0.55, 0.6, TRIM], [1.08, 0.58, -0.62, 0.4]),
      part(6, [0.22, 0, 0], [0, 0, 0.25], [0, 0.2, 0.05, 1], [0, 0.46, 0.05, 0.7, HULL]),
      part(4, [0.035, 0, 0], [0, 0.035, 0], [0.08, 0.38, 0.95, 1], [0.08, 0.38, 0, 1]),
    ),
  },
  drone: {
    nozzles: [new Vector3(0, 0, -0.92)],
    geometry: assemble(
      part(6, [0.58, 0, 0], [0, 0.5, 0], [0, 0, 1.3, 0, TRIM], [0, 0, 0.85, 0.5, HULL], [0, 0, 0.2, 1, TRIM], [0, 0, -0.05, 1], [0, 0, -0.85, 0.45, TRIM]),
      ...[-1, 1].map((up) =>
        part(4, [0, 0, 0.6], [-0.06 * up, 0.09, 0], [0.2, 0.15 * up, -0.2, 1, DARK], [0.6, 0.4 * up, -0.4, 0.85, HULL], [0.9, 0.6 * up, -0.35, 0.7, TRIM], [1.35, 0.85 * up, 0.45, 0])),
    ),
  },
  missile: {
    nozzles: [],
    geometry: assemble(
      part(6, [0.15, 0, 0], [0, 0.15, 0], [0, 0, 1, 0, TRIM], [0, 0, 0.6, 1, HULL], [0, 0, -1, 1]),
      part(4, [0.45, 0, 0], [0, 0.03, 0], [0, 0, -0.4, 0.2, TRIM], [0, 0, -1, 1]),
      part(4, [0.03, 0, 0], [0, 0.45, 0], [0, 0, -0.4, 0.2, TRIM], [0, 0, -1, 1]),
    ),
  },
  crystal: {
    nozzles: [],
    geometry: assemble(part(6, [0.5, 0, 0], [0, 0, 0.5], [0, 0.8, 0, 0, TRIM], [0, 0.12, 0, 1, HULL], [0, -0.12, 0, 1, TRIM], [0, -0.8, 0, 0])),
  },
} satisfies Record<string, Model>;

export type ModelName = keyof typeof MODELS;
