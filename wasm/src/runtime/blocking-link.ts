// For the command, which cannot wait for a promise: a thread holds the link, and the command sleeps until it answers.

import type Threads from "node:worker_threads";

import { loadBuiltin } from "../node-files.js";
import { Link, type Links } from "./link.js";
import { buffersOf, type Fields, type Request } from "./messages.js";

export interface Relay {
  format: keyof Links;
  port: Threads.MessagePort;
  /** Set to 1 when the port holds an answer. */
  signal: Int32Array;
}

export class BlockingLink extends Link {
  readonly #format: keyof Links;
  readonly #signal = new Int32Array(new SharedArrayBuffer(4));
  #port?: Threads.MessagePort;

  constructor(format: keyof Links) {
    super();
    this.#format = format;
  }

  ask(request: Request, seconds: number): void {
    (this.#port ??= this.#startThread()).postMessage({ request, seconds }, buffersOf(request));
  }

  receive(): Fields {
    const { receiveMessageOnPort } = loadBuiltin("node:worker_threads") as typeof Threads;
    Atomics.wait(this.#signal, 0, 0);
    Atomics.store(this.#signal, 0, 0);
    return receiveMessageOnPort(this.#port as Threads.MessagePort)?.message as Fields;
  }

  /** Ends the thread, and with it the runtime. */
  close(): void {
    this.#port?.close();
  }

  #startThread(): Threads.MessagePort {
    const { MessageChannel, Worker } = loadBuiltin("node:worker_threads") as typeof Threads;
    const { port1, port2 } = new MessageChannel();
    const workerData: Relay = { format: this.#format, port: port2, signal: this.#signal };
    new Worker(new URL("./relay.js", import.meta.url), { workerData, transferList: [port2], execArgv: [] });
    return port1;
  }
}
