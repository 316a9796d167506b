export { type Client, connect } from "./client.js";
export { HomingError } from "./error.js";
export type * from "./types.js";
export type * from "./world.js";
