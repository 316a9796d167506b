// The server that the page came from. Its routes are beside the page, so a proxy may add a prefix.

import { type Client, connect, type ConnectOptions } from 'homing-client';

export interface ServerInfo {
  modes: string[];
  token_required: boolean;
}

/** The lobby has watched the room, so joining it downloads no level. */
const levelCache = new Map<string, Uint8Array>();

export async function fetchInfo(): Promise<ServerInfo> {
  const response = await fetch('info');
  if (!response.ok) throw new Error(`It answered ${response.status} ${response.statusText}.`);
  return (await response.json()) as ServerInfo;
}

export function join(options: Omit<ConnectOptions, 'url'>): Promise<Client> {
  const url = new URL('play', location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  return connect({ ...options, url, levelCache });
}
