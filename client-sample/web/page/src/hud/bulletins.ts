// What the HUD says for a moment: hits, who destroyed whom, and banners.

import type { GameEvent } from 'homing-client';
import type { Color } from 'three';
import type { Moment } from '../moment.js';
import { AMBER, CYAN, GREEN, PALE, RED, shipColour } from '../palette.js';
import { addLine, find, flash, setColour, setText } from './dom.js';

function post(selector: string, text: string, colour: Color, seconds: number): void {
  const element = find(selector);
  setText(element, text);
  setColour(element, colour);
  flash(element, seconds);
}

export function clearFeed(): void {
  find('#feed').replaceChildren();
}

/** From the rules or the server. */
export function announce(text: string): void {
  post('#announcement', text, CYAN, 5);
}

export function reportRefusal(why: string): void {
  post('#verdict', `No shot: ${why}`, AMBER, 2);
}

export function reportEvents(moment: Moment): void {
  for (const event of moment.frame.events) report(moment, event);
}

function report(moment: Moment, { type, ship, by, weapon }: GameEvent): void {
  if (type === 'hit') {
    if (moment.isOwn(by)) post('#verdict', `Hit ${moment.name(ship)}`, GREEN, 1.2);
    if (moment.isOwn(ship) && moment.room.weapons[weapon]?.damage) flash(find('#hurt'), 0.5);
  } else if (type === 'destroyed' && moment.roster.get(ship)?.listed) {
    const line = by ? `${moment.name(by)}  ›  ${moment.name(ship)}` : `${moment.name(ship)} was destroyed`;
    addLine(find('#feed'), line, 6, shipColour(moment, by));
    if (moment.isOwn(ship)) post('#banner', by ? `Destroyed by ${moment.name(by)}` : 'Destroyed', RED, 3);
    else if (moment.isOwn(by)) post('#verdict', `Destroyed ${moment.name(ship)}`, GREEN, 2);
  } else if ((type === 'intercepted' || type === 'decoyed') && moment.isOwn(ship)) {
    post('#verdict', `Missile ${type}`, CYAN, 1.2);
  } else if (type === 'won') {
    const team = moment.roster.get(ship)?.team;
    const text = team ? `Team ${team} wins` : moment.isOwn(ship) ? 'You win' : `${moment.name(ship)} wins`;
    post('#banner', text, shipColour(moment, ship), 4);
  } else if (type === 'draw') {
    post('#banner', 'Draw', PALE, 4);
  }
}
