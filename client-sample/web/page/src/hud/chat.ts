import type { Client } from 'homing-client';
import { AMBER, PALE } from '../palette.js';
import { addLine, find } from './dom.js';

const LINE_SECONDS = 12;
const ANSWER_MS = 4000;

/** A line goes to the rules as a message of kind `chat`, and shows when they send it back. */
export class Chat {
  private readonly form = find<HTMLFormElement>('#chat form');
  private readonly draft = find<HTMLInputElement>('#chat input');
  private readonly log = find('#chat ul');
  private hasHeard = false;

  constructor(client: Client) {
    this.log.replaceChildren();
    // At once rather than in the next frame: no letter may be lost, and a phone opens its keyboard only within a tap.
    find('#say').onclick = () => this.draft.focus();
    find('#view').onkeydown = ({ key, repeat }) => {
      if (key === 'Enter' && !repeat && client.shipId) this.draft.focus();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      try {
        if (this.draft.value.trim()) {
          client.send('chat', this.draft.value);
          setTimeout(() => this.hasHeard || addLine(this.log, 'No answer. This room’s rules may have no chat.', LINE_SECONDS, AMBER), ANSWER_MS);
        }
        this.draft.value = '';
        find('#view').focus();
      } catch (error) {
        addLine(this.log, `Not sent: ${(error as Error).message}`, LINE_SECONDS, AMBER);
      }
    };
  }

  hear(line: string): void {
    this.hasHeard = true;
    addLine(this.log, line, LINE_SECONDS, PALE);
  }
}
