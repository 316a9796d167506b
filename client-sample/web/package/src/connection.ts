// Runs the core on a WebSocket. It acts on each message that arrives as well as on its timer, so
// it keeps up in a hidden tab, where timers fire once a second or less and frames not at all.

import { describe } from "./error.js";
import { Core, type Host } from "./module.js";
import type { Platform } from "./platform.js";
import type { ConnectOptions, LevelCache, Message, ShotNews, Socket, Status } from "./types.js";

/** What a poll gives. */
export interface News {
  readonly status: Status;
  readonly ship: number;
  readonly restarts: number;
  readonly shots: readonly ShotNews[];
  readonly messages: readonly Message[];
  readonly bytesReceived: number;
  readonly bytesSent: number;
  /** Until the core next has something to do. */
  readonly waitMs: number;
}

export class Connection implements Host {
  readonly core = new Core();
  /** Until this is set the core keeps the rules' messages. */
  takesMessages = false;
  onNews: (news: News) => void = () => {};
  /** The last call of all. */
  onCrash: (message: string) => void = () => {};

  readonly #platform: Platform;
  readonly #options: ConnectOptions;
  #socket?: Socket;
  #isOpen = false;
  #timer?: ReturnType<typeof setTimeout>;
  #isPollQueued = false;
  #hasCrashed = false;

  constructor(platform: Platform, options: ConnectOptions) {
    this.#platform = platform;
    this.#options = options;
  }

  /** Lets the core act, after `tell` has given it what happened. */
  poll(tell?: () => void): void {
    if (this.#hasCrashed) return;
    clearTimeout(this.#timer);
    try {
      tell?.();
      const news = this.core.call("poll", performance.now(), this.takesMessages) as News;
      if (news.status.state !== "closed") {
        this.#timer = setTimeout(() => this.poll(), Math.max(Math.ceil(news.waitMs), 0));
      }
      this.onNews(news);
    } catch (error) {
      this.#hasCrashed = true;
      this.closeSocket();
      this.onCrash(`the client has crashed, perhaps for lack of memory: ${describe(error)}`);
    }
  }

  /** Polls when the caller is done, so that nothing changes under it. */
  pollSoon(): void {
    if (this.#isPollQueued) return;
    this.#isPollQueued = true;
    queueMicrotask(() => {
      this.#isPollQueued = false;
      this.poll();
    });
  }

  openSocket(): void {
    try {
      const url = String(this.#options.url);
      this.#socket = this.#options.openSocket?.(url) ?? this.#platform.openSocket(url);
      this.#listenTo(this.#socket);
    } catch (error) {
      queueMicrotask(() => this.#reportClosed(describe(error)));
    }
  }

  closeSocket(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#isOpen = false;
    socket?.close();
  }

  sendToSocket(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.#isOpen) this.#socket?.send(bytes);
  }

  lookUpMesh(key: string): void {
    this.#useCache(async (cache) => {
      const packed = await cache.get(key);
      if (packed instanceof Uint8Array) this.poll(() => this.core.with(packed).call("cachedMesh"));
    });
  }

  storeMesh(key: string, packed: Uint8Array): void {
    this.#useCache((cache) => cache.set(key, packed));
  }

  /** Once the core has returned. A cache that fails, as a full one may, only costs a download. */
  #useCache(use: (cache: LevelCache) => unknown): void {
    const cache = this.#options.levelCache;
    if (cache) Promise.resolve().then(() => use(cache)).catch(() => {});
  }

  #listenTo(socket: Socket): void {
    let failure = "";
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      if (socket !== this.#socket) return;
      this.#isOpen = true;
      this.poll(() => this.core.call("socketOpened"));
    });
    socket.addEventListener("message", ({ data }) => {
      if (socket !== this.#socket || !(data instanceof ArrayBuffer)) return;
      this.poll(() => this.core.with(new Uint8Array(data)).call("socketMessage", performance.now()));
    });
    socket.addEventListener("error", ({ message }) => {
      failure ||= message ?? "";
    });
    socket.addEventListener("close", ({ reason }) => {
      if (socket === this.#socket) this.#reportClosed(failure || reason);
    });
  }

  #reportClosed(cause: string): void {
    const url = String(this.#options.url);
    // A browser does not tell a page why it could not connect.
    const guess = "the server is down, its certificate is not trusted, or it does not allow this page's origin";
    const why = this.#isOpen ? `lost ${url}: ${cause || "the connection closed"}` : `cannot reach ${url}: ${cause || guess}`;
    this.#socket = undefined;
    this.#isOpen = false;
    this.poll(() => this.core.with(why).call("socketClosed", performance.now()));
  }
}
