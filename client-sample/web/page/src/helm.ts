import type { Controls } from 'homing-client';
import { MathUtils, Vector3 } from 'three';
import { find, setShare } from './hud/dom.js';
import type { Intent } from './input/intent.js';
import type { Moment } from './moment.js';

const THROTTLE_PER_SECOND = 1.5;

/** Turns what the player wants into a stick and a throttle. */
export class Helm {
  /** The gauge is the throttle, so a finger can move it too. */
  private readonly throttle = find<HTMLInputElement>('#thrust input');
  private life: number | undefined;
  private hasRolled = false;

  controls(moment: Moment, intent: Intent): Controls {
    const { own, cockpit: { ship } } = moment;
    if (own && own.life !== this.life) {
      this.life = own.life;
      this.hasRolled = false;
      // A jet starts under way. Anything that can turn on the spot waits for its pilot.
      this.throttle.valueAsNumber = ship.acceleration > 0 && ship.strafeSpeed === 0 ? 0.7 : 0;
    }
    this.throttle.valueAsNumber += intent.thrust * THROTTLE_PER_SECOND * moment.elapsed;
    setShare(find('#thrust'), this.throttle.valueAsNumber);

    // Turning while pitched tips a ship over, so the wings level themselves until the player rolls.
    this.hasRolled ||= intent.roll !== 0 && ship.gravity === 0;
    const leftWingDrop = own && !this.hasRolled ? -new Vector3(1, 0, 0).applyQuaternion(own.rotation).y : 0;
    const levelling = Math.min(3, 0.5 / (MathUtils.degToRad(ship.turnRate) * moment.elapsed)) * leftWingDrop;

    const axis = (value: number): number => MathUtils.clamp(value, -1, 1);
    return {
      pitch: axis(intent.pitch), yaw: axis(intent.yaw), roll: axis(intent.roll || levelling || 0),
      strafeRight: axis(intent.strafeRight), strafeUp: axis(intent.strafeUp),
      throttle: this.throttle.valueAsNumber, boost: intent.boost, buttons: intent.buttons,
    };
  }
}
