import type { Ship, Ships, Vec3 } from "./world.js";

/** As columns.cpp gives them. */
export interface ShipColumns {
  readonly matrices: Float32Array;
  readonly ids: Uint32Array;
  readonly lives: Uint32Array;
  readonly rotations: Float32Array;
  readonly velocities: Float32Array;
}

function vectorAt(numbers: Float32Array, start: number): Vec3 {
  return { x: numbers[start], y: numbers[start + 1], z: numbers[start + 2] };
}

export function shipsOf({ matrices, ids, lives, rotations, velocities }: ShipColumns): Ships {
  const shipAt = (row: number): Ship => ({
    id: ids[row],
    life: lives[row],
    position: vectorAt(matrices, 16 * row + 12),
    rotation: { ...vectorAt(rotations, 4 * row), w: rotations[4 * row + 3] },
    nose: vectorAt(matrices, 16 * row + 8),
    velocity: vectorAt(velocities, 3 * row),
  });
  return {
    count: ids.length,
    matrices,
    ids,
    get(id) {
      const row = ids.indexOf(id);
      return row < 0 ? undefined : shipAt(row);
    },
    [Symbol.iterator]: () => Array.from(ids, (_, row) => shipAt(row)).values(),
  };
}
