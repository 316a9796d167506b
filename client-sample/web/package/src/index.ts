import { type Client, connectOn } from "./client.js";
import { browser } from "./platform.js";
import type { ConnectOptions } from "./types.js";

export type { Client };
export { HomingError } from "./error.js";
export type * from "./types.js";
export type * from "./world.js";

/** Joins a room. Resolves once it has the level and can play, or rejects with a `HomingError`. */
export function connect(options: ConnectOptions): Promise<Client> {
  return connectOn(browser, options);
}
