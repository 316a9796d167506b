import type { Client } from 'homing-client';
import { Moment } from './moment.js';
import { Rig } from './scene/rig.js';
import type { Stage } from './scene/stage.js';
import { join } from './server.js';

const CROWD_OF_SHIPS = 32;

/** The live game behind the lobby: a mode's public room, seen as a spectator. */
export class Preview {
  private readonly stopped = new AbortController();
  private readonly rig = new Rig();
  private client: Client | undefined;

  /** If the server takes no spectator the lobby just has a sky, and Play gives any reason. */
  constructor(mode: string, onJoin: (client: Client) => void) {
    join({ name: 'lobby', mode, spectate: true, signal: this.stopped.signal }).then((client) => {
      if (this.stopped.signal.aborted) return client.leave();
      this.client = client;
      onJoin(client);
    }, () => {});
  }

  draw(stage: Stage, seconds: number, elapsed: number): void {
    if (!this.client || this.client.status.state === 'closed') return stage.drawSky();
    const moment = new Moment(this.client, seconds, elapsed);
    // A crowd is best seen from afar.
    if (moment.ships.length > CROWD_OF_SHIPS) this.rig.follow(0);
    else if (!moment.ship(this.rig.followed)) this.rig.followNext(moment);
    // The form covers the left of a wide screen, and the bottom of an upright one.
    const isWide = innerWidth > innerHeight;
    this.rig.aside.set(isWide ? 0.35 : 0, isWide ? 0 : 0.55);
    stage.draw(moment, this.rig);
  }

  stop(): void {
    this.stopped.abort();
    this.client?.leave();
  }
}
