// TLS, and the size-prefixed frames that it carries.

import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, TLSSocket } from 'node:tls';

const MAX_FRAME_BYTES = 1 << 20;
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '::1'];

/** Trusts the certificate with `fingerprint`, or else loopback, or else Node's authorities. */
export async function dial(address: string, fingerprint?: string): Promise<TLSSocket> {
  const parts = /^\[?(.+?)\]?:(\d+)$/.exec(address);
  if (parts === null) {
    throw new Error(`the address must be HOST:PORT, not ${address}`);
  }
  const host = parts[1];
  const socket = connect({
    host,
    port: Number(parts[2]),
    servername: isIP(host) ? undefined : host,
    minVersion: 'TLSv1.3',
    rejectUnauthorized: fingerprint === undefined && !LOOPBACK_HOSTS.includes(host),
  });
  await once(socket, 'secureConnect');

  const digits = (text: string) => text.replaceAll(':', '').toLowerCase();
  const offered = socket.getPeerCertificate().fingerprint256;
  if (fingerprint !== undefined && digits(offered) !== digits(fingerprint)) {
    socket.destroy();
    throw new Error(`the server has another fingerprint: ${offered}`);
  }
  return socket.setNoDelay(true);
}

/** Each frame without its size, however the stream was cut. */
export async function* readFrames(socket: TLSSocket): AsyncGenerator<Uint8Array> {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk as Buffer]);
    while (pending.length >= 4) {
      const size = pending.readUInt32LE(0);
      if (size > MAX_FRAME_BYTES) {
        throw new Error(`the server announced a frame of ${size} bytes`);
      }
      if (pending.length < 4 + size) {
        break;
      }
      yield pending.subarray(4, 4 + size);
      pending = pending.subarray(4 + size);
    }
  }
}
