// Joins a server, sends each line of its input, and prints the game's messages and properties.
// A line is chat, unless it has the form "/KIND DATA".
//
//   npm run chat -- 127.0.0.1:7777 [FINGERPRINT [MODE]]

import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';

import { dial } from './frames';
import { Session } from './session';

/** It quotes text, so that what others say cannot steer the terminal. */
function show(value: unknown): string {
  return inspect(value, { breakLength: Infinity, maxArrayLength: null });
}

async function sendInput(session: Session): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    while (session.mustWait) {
      await sleep(50, undefined, { ref: false });
    }
    const [, kind, data] = /^\/(\S+) ?(.*)$/s.exec(line) ?? [line, 'chat', line];
    try {
      session.send(kind, Buffer.from(data));
    } catch (error) {
      console.error(`not sent: ${(error as Error).message}`);
    }
  }
  session.leave();
}

async function main(address = '127.0.0.1:7777', fingerprint?: string, mode?: string): Promise<void> {
  const session = new Session(await dial(address, fingerprint || undefined));
  const playing = session.play(
    { name: 'typescript', mode },
    {
      onRoom: (welcome) => console.log(`mode ${show(welcome.mode() ?? '')}`),
      onMessage: ({ kind, data }) => console.log(`message ${show(kind)} ${show(data.toString())}`),
      onProperties: (book) =>
        console.log(`room ${show(book.of())}, ship ${show(book.of(session.ship))}`),
    },
  );
  void sendInput(session);
  await playing.finally(() => process.stdin.destroy());
}

main(process.argv[2], process.argv[3], process.argv[4]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
