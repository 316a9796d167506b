/** Something that happens once for each press. */
export type Action =
  | 'fire' | 'nextTarget' | 'nextWeapon' | 'confirm'
  | 'classes' | 'camera' | 'network' | 'ghosts' | 'help' | 'leave'
  /** A weapon's place, or a class's while their menu shows. */
  | number;

/** What the player wants in one frame. Every device adds to it. The axes run from -1 to 1. */
export class Intent {
  pitch = 0;
  yaw = 0;
  roll = 0;
  strafeRight = 0;
  strafeUp = 0;
  /** Moves the throttle, which stays where it is left. */
  thrust = 0;
  fire = false;
  defend = false;
  boost = false;
  /** Bits for the rules to read. */
  buttons = 0;

  actions: Action[] = [];
  clicks: { x: number; y: number }[] = [];
  /** For a camera that orbits, in pixels. */
  drag = { x: 0, y: 0 };
  magnify = 1;
}

export interface Device {
  /** Adds what is held now, and what has happened since the last call. */
  read(intent: Intent, elapsed: number): void;
}
