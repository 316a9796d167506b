// The little that the HUD needs in place of a framework. Text only ever goes in as text.

import type { Color } from 'three';

export function find<Type extends Element = HTMLElement>(selector: string, within: ParentNode = document): Type {
  const found = within.querySelector<Type>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/** A copy of what is in a `<template>`. */
export function stamp(template: string): HTMLElement {
  return find<HTMLTemplateElement>(`#${template}`).content.firstElementChild!.cloneNode(true) as HTMLElement;
}

/** Leaves the element alone if it says that already, which spares the browser a layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function show(element: HTMLElement, shown: boolean): void {
  element.toggleAttribute('hidden', !shown);
}

/** Sets `--colour`, which the styles use. */
export function setColour(element: HTMLElement, colour: Color): void {
  element.style.setProperty('--colour', colour.getStyle());
}

/** Sets `--share`, which fills a bar. */
export function setShare(element: HTMLElement, share: number): void {
  element.style.setProperty('--share', Math.min(Math.max(share || 0, 0), 1).toFixed(3));
}

/** Makes `parent` hold a copy of `template` for each item, reusing those that it has. */
export function setList<Item>(parent: Element, template: string, items: readonly Item[], fill: (element: HTMLElement, item: Item, index: number) => void): void {
  while (parent.childElementCount > items.length) parent.lastElementChild!.remove();
  items.forEach((item, index) => fill((parent.children[index] ?? parent.appendChild(stamp(template))) as HTMLElement, item, index));
}

/** Shows an element, and fades it out after a time. */
export function flash(element: HTMLElement, seconds: number): void {
  for (const animation of element.getAnimations()) animation.cancel();
  element.animate({ opacity: [1, 1, 0], visibility: ['visible', 'visible', 'visible'], offset: [0, Math.max(1 - 0.5 / seconds, 0), 1] }, seconds * 1000);
}

/** Adds a line that fades to a log of the newest few. */
export function addLine(log: Element, text: string, seconds: number, colour: Color): void {
  const line = log.appendChild(document.createElement('li'));
  line.textContent = text;
  setColour(line, colour);
  flash(line, seconds);
  if (log.childElementCount > 8) log.firstElementChild!.remove();
}

export function capitalised(name: string): string {
  return name.replace(/[-_]/g, ' ').replace(/^\d{5,9}\b/, (count) => Number(count).toLocaleString('en')).replace(/^./, (letter) => letter.toUpperCase());
}
