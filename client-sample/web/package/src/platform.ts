import type { Socket } from "./types.js";

/** All that differs between a browser and Node. */
export interface Platform {
  openSocket(url: string): Socket;
  read(url: string | URL): Promise<BufferSource>;
}

export const browser: Platform = {
  openSocket: (url) => new WebSocket(url),

  async read(url) {
    const response = await fetch(url);
    if (!response.ok) {
      throw new Error(`the answer was HTTP ${response.status}`);
    }
    return response.arrayBuffer();
  },
};
