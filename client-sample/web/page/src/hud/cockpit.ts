// The player's own instruments: gauges, weapons and warnings.

import type { Cockpit } from 'homing-client';
import { Vector3 } from 'three';
import type { Moment } from '../moment.js';
import { AMBER, FIRE, GREEN, PALE, RED } from '../palette.js';
import type { Pilot } from '../pilot.js';
import { lookOf } from '../scene/missiles.js';
import { capitalised, find, setColour, setList, setShare, setText, show } from './dom.js';

export function drawCockpit(moment: Moment, pilot: Pilot): void {
  const { cockpit, own } = moment;
  const entry = moment.roster.get(moment.ownId);
  // The styles show a control only to a ship that has a use for it.
  const abilities = { flies: !!entry, boosts: cockpit.ship.boostSpeed > 0, strafes: cockpit.ship.strafeSpeed > 0, defends: moment.defence !== undefined, classes: moment.room.classes.length > 1 };
  for (const [ability, has] of Object.entries(abilities)) find('#hud').classList.toggle(ability, has && !!entry);
  drawWarnings(moment);
  if (!entry) return;

  const health = entry.alive ? entry.health / entry.fullHealth : 0;
  setShare(find('#health'), health);
  setColour(find('#health'), health > 0.6 ? GREEN : health > 0.3 ? AMBER : RED);
  setText(find('#health output'), String(Math.ceil(health * entry.fullHealth)));
  setText(find('#thrust output'), `${own ? new Vector3().copy(own.velocity).length().toFixed(0) : 0} m/s`);
  setText(find('#defend'), capitalised(moment.room.weapons[moment.defence ?? 0]?.name ?? ''));
  drawBoost(cockpit);
  drawWeapons(moment, pilot);
}

/** It drains while the boost burns, and fills while it cools. */
function drawBoost({ boostCooldown, boostSeconds, ship }: Cockpit): void {
  const gauge = find('#afterburner');
  const burns = boostSeconds > 0;
  setShare(gauge, burns ? boostSeconds / ship.boostSeconds : 1 - (boostCooldown && boostCooldown / ship.boostCooldown));
  setColour(gauge, burns ? FIRE : boostCooldown > 0 ? PALE : AMBER);
  setText(find('output', gauge), burns ? 'on' : boostCooldown > 0 ? `${Math.ceil(boostCooldown)} s` : 'ready');
}

function drawWeapons(moment: Moment, pilot: Pilot): void {
  setList(find('#weapons'), 'weapon', moment.carried, (card, index, slot) => {
    const weapon = moment.room.weapons[index]!;
    const { shots = Infinity, reloadSeconds = 0 } = moment.cockpit.ammunition[index] ?? {};
    card.dataset.action = String(slot);
    card.setAttribute('aria-pressed', String(index === pilot.weapon));
    card.classList.toggle('empty', shots === 0);
    setColour(card, lookOf(weapon, index, 1).colour);
    setShare(card, shots > 0 ? pilot.readiness(moment, index) : reloadSeconds && 1 - reloadSeconds / weapon.reloadSeconds);
    setText(find('kbd', card), String(slot + 1));
    setText(find('b', card), weapon.name);
    const spent = reloadSeconds > 0 ? `${reloadSeconds.toFixed(1)} s` : 'empty';
    setText(find('small', card), shots === Infinity ? '' : shots > 0 ? `${shots} / ${weapon.magazine}` : spent);
  });
}

function drawWarnings(moment: Moment): void {
  const [nearest] = moment.threats;
  show(find('#incoming'), !!nearest);
  if (nearest) setText(find('#incoming'), `${moment.threats.length} incoming · ${nearest.metres.toFixed(0)} m`);

  const [worst] = moment.cockpit.warnings.filter(({ progress }) => progress > 0).sort((a, b) => b.progress - a.progress);
  const tracked = find('#tracked');
  show(tracked, !!worst);
  if (!worst) return;
  setText(tracked, `${worst.progress < 1 ? 'Tracked' : 'Locked'} by ${moment.name(worst.ship)}`);
  setColour(tracked, worst.progress < 1 ? AMBER : RED);
  setShare(tracked, worst.progress);
}
