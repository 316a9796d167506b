export { Client, connect, HomingError } from "./client.js";
export type * from "./types.js";
export type * from "./world.js";
