// What the page knows of where to play: from its address, and from before a reload.

import type { Room } from 'homing-client';

/** Whom to join as, and where. What is empty is left to the server. */
export interface Seat {
  name: string;
  room: string;
  mode: string;
  shipClass: string;
  token: string;
  spectate: boolean;
  /** Takes over the ship of an earlier connection. */
  ticket?: string;
}

/** A browser may be set to refuse storage. A reload then starts afresh. */
function withStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The seat that this tab was opened for, and whether to take it without asking. */
export function readSeat(): { seat: Seat; atOnce: boolean } {
  const query = new URLSearchParams(location.search);
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token !== null) {
    // Out of the address bar, where it would be copied to friends.
    history.replaceState(null, '', location.pathname + location.search);
    withStorage(() => sessionStorage.setItem('token', token));
  } else {
    const saved = withStorage(() => JSON.parse(sessionStorage.getItem('seat') ?? '') as { query: string; seat: Seat });
    if (saved?.query === location.search) return { seat: saved.seat, atOnce: true };
  }
  const spectate = query.has('spectate') && !/^(0|false|no)$/i.test(query.get('spectate')!);
  const seat = {
    name: query.get('name') || withStorage(() => localStorage.getItem('name')) || `pilot-${Math.floor(100 + 900 * Math.random())}`,
    room: query.get('room') ?? '',
    mode: query.get('mode') ?? '',
    shipClass: '',
    token: token ?? withStorage(() => sessionStorage.getItem('token')) ?? '',
    spectate,
  };
  return { seat, atOnce: spectate || query.has('name') };
}

export function keepSeat(seat: Seat): void {
  withStorage(() => {
    sessionStorage.setItem('seat', JSON.stringify({ query: location.search, seat }));
    localStorage.setItem('name', seat.name);
  });
}

export function forgetSeat(): void {
  withStorage(() => sessionStorage.removeItem('seat'));
}

/** What a joiner must name to come here. It is empty for the default mode, and for a mode's public room. */
export function addressOf(room: Room): Pick<Seat, 'mode' | 'room'> {
  const mode = room.mode === 'default' ? '' : room.mode;
  return { mode, room: room.name === (mode ? `default-${mode}` : 'default') ? '' : room.name };
}

/** A link to this room, with nothing of the player's own in it. */
export function invitationTo(room: Room): string {
  const link = new URL(location.pathname, location.href);
  link.search = String(new URLSearchParams(Object.entries(addressOf(room)).filter(([, value]) => value)));
  return link.href;
}
