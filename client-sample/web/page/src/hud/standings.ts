// How the game stands: the room, its clock, the scores and the rules' properties.

import type { Property } from 'homing-client';
import type { Moment } from '../moment.js';
import { CYAN, PALE, shipColour, teamColour } from '../palette.js';
import { addressOf } from '../seat.js';
import { capitalised, find, setColour, setList, setText, show } from './dom.js';

const MAX_SCORES = 8;
const MAX_PROPERTIES = 6;

/** The room's property that is shown as the round's clock. */
const CLOCK_KEY = 'seconds_left';

export function drawStandings(moment: Moment): void {
  const { client, frame, room } = moment;
  const ships = moment.ships.filter(({ id }) => !moment.isObject(id)).length;
  const address = addressOf(room);
  setText(find('#room-name'), address.room || capitalised(address.mode || 'arena'));
  setText(find('#room-counts'), `${counted(ships, 'ship')} · ${counted(frame.missiles.count, 'missile')}${moment.ownId ? '' : ' · spectating'}`);

  const seconds = client.property(CLOCK_KEY);
  show(find('#clock'), typeof seconds === 'number');
  if (typeof seconds === 'number') {
    const whole = Math.max(Math.ceil(seconds), 0);
    setText(find('#clock'), `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`);
  }
  drawScores(moment);
  drawProperties(moment);
}

function counted(count: number, thing: string): string {
  return `${count.toLocaleString('en')} ${thing}${count === 1 ? '' : 's'}`;
}

function drawScores(moment: Moment): void {
  const everyone = [...moment.roster.values()];
  // Rules that count for themselves put a team's score in a property of its name.
  const teams = moment.room.teams.map((name) => ({
    name, kind: 'team', colour: teamColour(moment, name),
    score: moment.client.property(name) ?? everyone.reduce((sum, { team, score }) => sum + (team === name ? score : 0), 0),
  }));
  const ships = everyone
    .filter((entry) => entry.listed && (entry.isPlayer || entry.score !== 0 || entry.kind))
    .sort((a, b) => b.score - a.score)
    .filter(({ id }, rank) => rank < MAX_SCORES || moment.isOwn(id))
    .map(({ id, name, score }) => ({ name, score, kind: moment.isOwn(id) ? 'own' : 'other', colour: shipColour(moment, id) }));

  show(find('#scores'), teams.length + ships.length > 0);
  setText(find('#scores h2'), moment.room.scoreLimit > 0 ? `First to ${moment.room.scoreLimit}` : 'Score');
  setList(find('#scores ol'), 'row', [...teams, ...ships], (row, { colour, kind, name, score }) => {
    row.className = kind;
    setColour(row, colour);
    setText(find('span', row), name);
    setText(find('b', row), String(score));
  });
}

function drawProperties(moment: Moment): void {
  const isShownElsewhere = ({ key, ship }: Property): boolean => ship === 0 && (key === CLOCK_KEY || moment.room.teams.includes(key));
  const of = (owner: number): Property[] =>
    moment.client.properties().filter((each) => each.ship === owner && !isShownElsewhere(each)).slice(0, MAX_PROPERTIES);
  const shown = [...of(0), ...(moment.ownId ? of(moment.ownId) : [])];
  show(find('#properties'), shown.length > 0);
  setList(find('#properties'), 'row', shown, (row, { key, ship, value }) => {
    setColour(row, ship ? CYAN : PALE);
    setText(find('span', row), capitalised(key));
    setText(find('b', row), typeof value === 'boolean' ? (value ? 'yes' : 'no') : value.toLocaleString('en'));
  });
}
