import { describeClass } from './hud/classes.js';
import { capitalised, find, setList, setText, show } from './hud/dom.js';
import { Preview } from './preview.js';
import type { Stage } from './scene/stage.js';
import type { Seat } from './seat.js';
import type { ServerInfo } from './server.js';

interface Choice {
  value: string;
  label: string;
  detail?: string;
}

/** Says why the player is not in a game. Without a headline it says nothing. */
export function showNotice(headline = '', detail = ''): void {
  show(find('#notice'), headline !== '');
  setText(find('#notice h2'), headline);
  setText(find('#notice p'), detail);
}

/** The form before a game: name, mode, class and room. */
export class Lobby {
  private readonly form = find<HTMLFormElement>('#lobby form');
  private preview: Preview | undefined;
  private info: ServerInfo | undefined;

  constructor(private readonly first: Seat, onSubmit: (seat: Seat) => void) {
    for (const key of ['name', 'room', 'token'] as const) find<HTMLInputElement>(`[name=${key}]`).value = first[key];
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      onSubmit({ ...this.seat, spectate: event.submitter?.id === 'watch' });
    });
    find('#modes').addEventListener('change', () => {
      offer('#lobby-classes', 'shipClass', [], '');
      this.watch();
    });
    document.addEventListener('visibilitychange', () => this.watch());
  }

  /** Where tokens are required, the token chooses the mode. */
  describeServer(info: ServerInfo): void {
    this.info = info;
    const names = new Set(['', ...info.modes, this.first.mode].filter((mode) => mode !== 'default'));
    const modes = [...names].map((value) => ({ value, label: capitalised(value || 'arena') }));
    offer('#modes', 'mode', info.token_required ? [] : modes, this.first.mode);
    show(find('#token'), info.token_required);
    this.watch();
  }

  setOpen(isOpen: boolean): void {
    show(find('#lobby'), isOpen);
    this.setProgress('');
    this.watch();
    if (isOpen) find('#play').focus({ preventScroll: true });
  }

  /** Any text disables the form, and shows on its button. */
  setProgress(text: string): void {
    find<HTMLFieldSetElement>('fieldset', this.form).disabled = text !== '';
    setText(find('#play'), text || 'Play');
  }

  submit(): void {
    find('#play').click();
  }

  draw(stage: Stage, seconds: number, elapsed: number): void {
    if (this.preview) this.preview.draw(stage, seconds, elapsed);
    else stage.drawSky();
  }

  private get seat(): Seat {
    const text = (key: string): string | undefined =>
      this.form.querySelector<HTMLInputElement>(`[name=${key}]:is(:checked, :not([type=radio]))`)?.value.trim();
    return {
      name: text('name') || this.first.name, room: text('room') ?? '', mode: text('mode') ?? this.first.mode,
      shipClass: text('shipClass') ?? '', token: text('token') ?? '', spectate: false,
    };
  }

  /** Keeps a preview of the chosen mode for as long as somebody can see it. It also tells the classes. */
  private watch(): void {
    this.preview?.stop();
    this.preview = undefined;
    const isJoining = find<HTMLFieldSetElement>('fieldset', this.form).disabled;
    if (!this.info || this.info.token_required || isJoining || find('#lobby').hidden || document.hidden) return;
    this.preview = new Preview(this.seat.mode, ({ room }) => {
      const classes = room.classes.map((each) => ({ value: each.name, label: capitalised(each.name), detail: describeClass(room, each) }));
      offer('#lobby-classes', 'shipClass', classes, this.seat.shipClass);
    });
  }
}

/** Fills a group of radio buttons. One choice is no choice, and is not shown. */
function offer(selector: string, name: string, choices: Choice[], chosen: string): void {
  const checked = Math.max(choices.findIndex(({ value }) => value === chosen), 0);
  show(find(selector), choices.length > 1);
  setList(find(`${selector} div`), 'choice', choices, (element, { value, label, detail = '' }, index) => {
    Object.assign(find<HTMLInputElement>('input', element), { name, value, checked: index === checked });
    setText(find('b', element), label);
    setText(find('small', element), detail);
  });
}
