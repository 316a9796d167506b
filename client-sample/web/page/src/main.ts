// The page is either in its lobby or in a game. This file moves between the two, and runs the frames.

import type { Status } from 'homing-client';
import { Game } from './game.js';
import { find, show } from './hud/dom.js';
import { Buttons } from './input/buttons.js';
import { Gamepads } from './input/gamepad.js';
import { Intent } from './input/intent.js';
import { Keyboard } from './input/keyboard.js';
import { Pointer } from './input/pointer.js';
import { Lobby, showNotice } from './lobby.js';
import { Stage } from './scene/stage.js';
import { forgetSeat, keepSeat, readSeat, type Seat } from './seat.js';
import { fetchInfo, join } from './server.js';

/** After a longer frame, such as in a hidden tab, the camera and the stick go on from where they were. */
const MAX_FRAME_SECONDS = 0.5;

const ENDINGS: Record<string, string> = {
  left: '',
  finished: 'The match is over',
  cannot_resume: 'The connection was down for too long',
  kicked: 'You were removed from the room',
  room_closed: 'The room was closed',
};

const view = find<HTMLCanvasElement>('#view');

class Page {
  private readonly devices = [new Keyboard(view), new Pointer(view), new Buttons(find('#hud')), new Gamepads()];
  private readonly lobby: Lobby;
  private game: Game | undefined;
  private seconds = 0;

  constructor(private readonly stage: Stage) {
    const { seat, atOnce } = readSeat();
    this.lobby = new Lobby(seat, (chosen) => void this.enter(chosen));
    this.lobby.setOpen(true);
    if (atOnce) void this.enter(seat);
    fetchInfo().then((info) => this.lobby.describeServer(info), (error: Error) => showNotice('Cannot reach the server', error.message));

    // A hidden tab draws no frames, and its ship would hold its last turn.
    document.addEventListener('visibilitychange', () => this.game?.client.steer({}));
    // A link that differs only in its token does not load the page again by itself.
    addEventListener('hashchange', () => location.reload());
    addEventListener('keydown', ({ key }) => key === 'Escape' && this.game?.dismiss());
    requestAnimationFrame((time) => this.frame(time));
  }

  private async enter(seat: Seat): Promise<void> {
    showNotice();
    this.lobby.setProgress('Joining…');
    try {
      const onProgress = (share: number): void => this.lobby.setProgress(`Loading the level: ${(share * 100).toFixed(0)}%`);
      const client = await join({ ...seat, onProgress });
      const follow = (status: Status): void => status.state === 'closed' ? this.exit(status) : keepSeat({ ...seat, ticket: client.ticket });
      this.setGame(new Game(client, this.stage));
      client.on('status', follow);
      follow(client.status);
    } catch (error) {
      const { message, reason } = error as Error & { reason?: string };
      this.setGame(undefined);
      showNotice(reason === 'unreachable' ? 'Cannot reach the server' : 'Could not join', message);
    }
  }

  private exit({ closeReason, message }: Status): void {
    this.setGame(undefined);
    showNotice(ENDINGS[closeReason] ?? 'Disconnected', message);
  }

  private setGame(game: Game | undefined): void {
    this.game = game;
    show(find('#hud'), !!game);
    view.tabIndex = game ? 0 : -1;
    this.lobby.setOpen(!game);
    if (game) view.focus();
    else forgetSeat();
  }

  private frame(time: number): void {
    requestAnimationFrame((next) => this.frame(next));
    const elapsed = Math.min(time / 1000 - this.seconds, MAX_FRAME_SECONDS);
    this.seconds = time / 1000;
    const intent = new Intent();
    for (const device of this.devices) device.read(intent, elapsed);
    if (this.game) return this.game.playFrame(intent, this.seconds, elapsed);
    if (intent.actions.includes('confirm')) this.lobby.submit();
    this.lobby.draw(this.stage, this.seconds, elapsed);
  }
}

function openStage(): Stage | undefined {
  try {
    return new Stage(view);
  } catch {
    show(find('#lobby form'), false);
    showNotice('This browser cannot draw the game', 'It needs WebGL 2. Turn on hardware acceleration in the browser’s settings, or try another browser.');
    return undefined;
  }
}

const stage = openStage();
if (stage) new Page(stage);
