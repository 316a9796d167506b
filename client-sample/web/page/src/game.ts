import type { Client } from 'homing-client';
import { Helm } from './helm.js';
import { announce, clearFeed, reportEvents, reportRefusal } from './hud/bulletins.js';
import { Chat } from './hud/chat.js';
import { ClassMenu } from './hud/classes.js';
import { drawCockpit } from './hud/cockpit.js';
import { find, setText, show } from './hud/dom.js';
import { toggleInvitation } from './hud/invitation.js';
import { drawMarkers, pickShip } from './hud/markers.js';
import { NetworkPanel } from './hud/network.js';
import { drawStandings } from './hud/standings.js';
import type { Action, Intent } from './input/intent.js';
import { Moment } from './moment.js';
import { explain, Pilot } from './pilot.js';
import { Rig } from './scene/rig.js';
import type { Stage } from './scene/stage.js';

/** A click this many pixels from a ship is on it. */
const CLICK_SLACK = 30;

/** What begins anew when the room restarts. */
class Round {
  readonly pilot = new Pilot();
  readonly helm = new Helm();
  readonly rig = new Rig();
  readonly classes = new ClassMenu();
  /** The picture that the player is looking at. */
  shown: Moment | undefined;
}

/** One stay in a room, as a player or a spectator. */
export class Game {
  private readonly chat: Chat;
  private readonly network: NetworkPanel;
  private round = new Round();

  constructor(readonly client: Client, private readonly stage: Stage) {
    this.chat = new Chat(client);
    this.network = new NetworkPanel(client);
    clearFeed();
    // The clipboard is open only within the click.
    find('#invite').onclick = () => toggleInvitation(client.room);
    client.on('room', () => (this.round = new Round()));
    client.on('message', ({ kind, text }) => {
      if (kind === 'chat') this.chat.hear(text);
      if (kind === 'announce' && text) announce(text);
    });
    client.on('shot', (news) => {
      if (news.kind !== 'refused') return;
      this.round.pilot.hearRefusal(news.shot);
      reportRefusal(news.reason || explain(news.refusal));
    });
  }

  playFrame(intent: Intent, seconds: number, elapsed: number): void {
    // The input is judged against the last picture, so that a shot is in this one.
    const { classes, pilot, rig, shown } = this.round;
    if (shown) this.obey(shown, intent);
    if (this.client.status.state === 'closed') return;

    const moment = (this.round.shown = new Moment(this.client, seconds, elapsed));
    this.stage.draw(moment, rig, this.network.showsGhosts);
    drawMarkers(moment, this.stage.camera, pilot);
    drawCockpit(moment, pilot);
    drawStandings(moment);
    reportEvents(moment);
    classes.draw(moment);
    this.network.draw(moment);
    this.drawStatus();
  }

  /** Leaves whatever has the keys, and gives them back to the ship. */
  dismiss(): void {
    show(find('#invitation'), false);
    find('#view').focus();
  }

  private obey(moment: Moment, intent: Intent): void {
    const { helm, pilot, rig } = this.round;
    for (const click of intent.clicks) this.click(moment, click);
    const isOrbiting = rig.orbiting || !moment.ownId;
    if (isOrbiting) rig.drag(intent.drag.x, intent.drag.y);
    rig.magnify(intent.magnify);
    for (const action of intent.actions) this.act(moment, action);
    if (!moment.ownId || this.client.status.state === 'closed') return;

    this.client.steer(helm.controls(moment, intent));
    pilot.update(moment, intent.fire);
    if (intent.defend) pilot.defend(moment);
  }

  /** A click beside every ship fires at whichever the weapon can lock that is nearest to it. */
  private click(moment: Moment, at: { x: number; y: number }): void {
    const { pilot, rig } = this.round;
    const { camera } = this.stage;
    if (!moment.ownId) return rig.follow(pickShip(moment, camera, at, CLICK_SLACK, () => true) || rig.followed);
    const isTarget = (id: number): boolean => moment.isEnemy(id) && !!moment.roster.get(id)?.lockable;
    pilot.picked =
      pickShip(moment, camera, at, CLICK_SLACK, ({ id }) => isTarget(id)) ||
      pickShip(moment, camera, at, Infinity, ({ id, position }) => isTarget(id) && !pilot.fault(moment, position));
    pilot.pullTrigger();
    find('#hint').hidden = true;
  }

  private act(moment: Moment, action: Action): void {
    const { classes, pilot, rig } = this.round;
    const toggle = (selector: string): void => show(find(selector), Boolean(find(selector).hidden));
    if (typeof action === 'number') {
      return classes.isShown(moment) ? classes.choose(moment, action) : pilot.chooseWeapon(moment, action);
    }
    switch (action) {
      case 'fire':
        find('#hint').hidden = true;
        return pilot.pullTrigger();
      case 'nextTarget':
        return moment.ownId ? pilot.nextTarget(moment) : rig.followNext(moment);
      case 'nextWeapon':
        return classes.isShown(moment) ? classes.chooseNext(moment) : pilot.nextWeapon(moment);
      case 'camera':
        rig.orbiting = !rig.orbiting;
        return rig.follow(0);
      case 'classes':
        return classes.toggle();
      case 'ghosts':
        return this.network.toggleGhosts();
      case 'network':
      case 'help':
        return toggle(`#${action}`);
      case 'leave':
        return this.client.leave();
    }
  }

  private drawStatus(): void {
    const { levelProgress, message, state } = this.client.status;
    const download = levelProgress < 1 ? `Downloading the level: ${(levelProgress * 100).toFixed(0)}%` : '';
    const text = state === 'resuming' ? `Reconnecting. ${message}` : download || message;
    show(find('#status'), text !== '');
    setText(find('#status'), text);
  }
}
