import type { Room, ShipClass } from 'homing-client';
import type { Moment } from '../moment.js';
import { announce } from './bulletins.js';
import { capitalised, find, setList, setText, show } from './dom.js';

export function describeClass(room: Room, { ship, weapons }: ShipClass): string {
  const arms = weapons.map((weapon) => room.weapons[weapon]?.name).join(', ');
  return `Speed ${ship.speed.toFixed(0)}\nHealth ${ship.health.toFixed(0)}\n${arms}`;
}

/** Chooses the class for the next life. It shows while the player is dead, or when asked for. */
export class ClassMenu {
  private asked = false;
  private wanted = '';

  isShown(moment: Moment): boolean {
    return moment.ownId !== 0 && moment.room.classes.length > 1 && (this.asked || !moment.roster.get(moment.ownId)?.alive);
  }

  toggle(): void {
    this.asked = !this.asked;
  }

  choose(moment: Moment, slot: number): void {
    this.ask(moment, slot);
    this.asked = false;
  }

  /** The menu stays, for the next press. */
  chooseNext(moment: Moment): void {
    this.ask(moment, (this.chosenSlot(moment) + 1) % moment.room.classes.length);
  }

  draw(moment: Moment): void {
    show(find('#classes'), this.isShown(moment));
    if (!this.isShown(moment)) return;
    setList(find('#classes div'), 'class', moment.room.classes, (card, shipClass, slot) => {
      card.dataset.action = String(slot);
      card.setAttribute('aria-pressed', String(slot === this.chosenSlot(moment)));
      setText(find('kbd', card), String(slot + 1));
      setText(find('b', card), capitalised(shipClass.name));
      setText(find('small', card), describeClass(moment.room, shipClass));
    });
  }

  private ask(moment: Moment, slot: number): void {
    const shipClass = moment.room.classes[slot];
    if (!shipClass) return;
    this.wanted = shipClass.name;
    moment.client.chooseClass(shipClass.name);
    if (moment.own) announce(`Your next life: ${capitalised(shipClass.name)}`);
  }

  private chosenSlot(moment: Moment): number {
    const chosen = this.wanted || moment.roster.get(moment.ownId)?.shipClass;
    return moment.room.classes.findIndex(({ name }) => name === chosen);
  }
}
