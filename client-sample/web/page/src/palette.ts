import { Color, ColorManagement } from 'three';
import type { Moment } from './moment.js';

// The shaders work in the screen's own colours, as the styles do.
ColorManagement.enabled = false;

export const WHITE = new Color('#ffffff');
export const PALE = new Color('#c9d8ee');
export const CYAN = new Color('#40ccff');
export const GREEN = new Color('#52f591');
export const AMBER = new Color('#ffb838');
export const FIRE = new Color('#ff7326');
export const RED = new Color('#ff4d47');
const BLUE = new Color('#4d8cff');
const VIOLET = new Color('#b873ff');
const PINK = new Color('#ff66b8');

const TEAMS = [RED, BLUE, GREEN, AMBER, VIOLET, PINK];
const PLAYERS = [PINK, GREEN, VIOLET, RED, BLUE];
const KINDS = [GREEN, VIOLET, PINK, CYAN, PALE];
const WEAPONS = ['#ff8029', '#33b3ff', '#d94dff', '#59ff66', '#ffe64d'].map((hex) => new Color(hex));

function pick(colours: Color[], number: number): Color {
  return colours[number % colours.length] ?? PALE;
}

export function teamColour(moment: Moment, team: string): Color {
  return pick(TEAMS, moment.room.teams.indexOf(team));
}

export function shipColour(moment: Moment, id: number): Color {
  const entry = moment.roster.get(id);
  if (!entry) return PALE;
  if (entry.team) return teamColour(moment, entry.team);
  if (moment.isOwn(id)) return CYAN;
  if (entry.kind) return pick(KINDS, [...entry.kind].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
  return entry.isPlayer ? pick(PLAYERS, id) : AMBER;
}

export function weaponColour(weapon: number): Color {
  return pick(WEAPONS, weapon);
}
