import type { Room } from 'homing-client';
import { invitationTo } from '../seat.js';
import { find, setText, show } from './dom.js';

export function toggleInvitation(room: Room): void {
  const [panel, link, note] = [find('#invitation'), find<HTMLInputElement>('#invitation input'), find('#invitation h2')];
  show(panel, Boolean(panel.hidden));
  if (panel.hidden) return find('#view').focus();
  link.value = invitationTo(room);
  link.focus();
  link.select();
  show(find('#only-here'), /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname));
  setText(note, 'Send this link to a friend');
  // A page over plain http:// has no clipboard. The link is selected, ready to be copied by hand.
  navigator.clipboard?.writeText(link.value).then(() => setText(note, 'Copied. Send it to a friend'), () => {});
}
