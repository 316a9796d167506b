import type { Client } from 'homing-client';
import type { Moment } from '../moment.js';
import { GREEN, PALE, RED } from '../palette.js';
import { find, setColour, setShare, setText, show } from './dom.js';

const CUT_MS = 2000;

/** The roster and the picture may differ by a ship or two that is just spawning. */
const UNSEEN_SHIPS = 2;

/** Lets a player spoil the network, and see what the netcode makes of it. */
export class NetworkPanel {
  private readonly ghosts = find<HTMLInputElement>('#ghosts');

  constructor(client: Client) {
    const simulate = (): void => {
      const [latency, loss] = ['#latency', '#loss'].map((id) => find<HTMLInputElement>(id).valueAsNumber) as [number, number];
      setText(find('[for=latency]'), `+${latency} ms`);
      setText(find('[for=loss]'), `${loss}%`);
      client.simulate({ latencyMs: latency / 2, lossPercent: loss });
    };
    find('#network').oninput = simulate;
    find('#cut').onclick = () => client.drop(CUT_MS);
    setText(find('#last-hit'), 'none yet');
    simulate();
  }

  get showsGhosts(): boolean {
    return this.ghosts.checked;
  }

  toggleGhosts(): void {
    this.ghosts.checked = !this.ghosts.checked;
  }

  draw(moment: Moment): void {
    for (const { type, by, missile, ship, tick } of moment.frame.events) {
      if (type === 'hit' && moment.isOwn(by)) setText(find('#last-hit'), `missile ${missile} on ${moment.name(ship)}, tick ${tick}`);
    }
    if (find('#network').hidden) return;

    const stats = moment.client.stats();
    setText(find('#round-trip'), `${stats.roundTripMs.toFixed(0)} ms`);
    setText(find('#delay'), `${stats.delayMs.toFixed(0)} ms`);
    setText(find('#correction'), `${(stats.correctionMetres * 100).toFixed(0)} cm`);

    const [received, full] = [stats.bytesReceivedPerSecond, stats.fullSnapshotBytesPerSecond];
    for (const [id, bytes] of [['#received', received], ['#full', full]] as const) {
      setShare(find(id), bytes / Math.max(received, full));
      setText(find(`${id} output`), `${(bytes / 1000).toLocaleString('en', { maximumFractionDigits: bytes < 1e5 ? 1 : 0 })} kB/s`);
    }
    const saving = received > 0 ? full / received : 0;
    setText(find('#saving'), saving >= 2 ? `${saving.toFixed(0)} times fewer bytes.` : 'The saving grows with the missiles.');

    const alive = [...moment.roster.values()].filter((entry) => entry.alive).length;
    show(find('#partial'), alive - moment.ships.length > UNSEEN_SHIPS);
    setText(find('#partial'), `${moment.ships.length} of ${alive} ships are in view. When a line seems full, as after a jump in latency, the server sends what matters most.`);

    const { checksums, checksumFailures: failures } = stats;
    const verdict = failures > 0 ? `${failures} of ${checksums} checksums differed` : `${checksums.toLocaleString('en')} checksums, all equal`;
    setText(find('#checksum'), checksums > 0 ? verdict : 'No checksum yet');
    setColour(find('#checksum'), failures > 0 ? RED : checksums > 0 ? GREEN : PALE);
  }
}
