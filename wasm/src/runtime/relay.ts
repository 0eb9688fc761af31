// The thread of a BlockingLink.

import { workerData } from "node:worker_threads";

import type { Relay } from "./blocking-link.js";
import { RemoteLink } from "./link.js";
import { type Fields, fieldsOf, type Request } from "./messages.js";
import { nodeStarters } from "./node-starters.js";

const { format, port, signal } = workerData as Relay;
const link = new RemoteLink(nodeStarters[format]);

async function answer(request: Request, seconds: number): Promise<Fields | undefined> {
  try {
    link.ask(request, seconds);
    await link.answered;
    return link.receive();
  } catch (error) {
    return fieldsOf("error", (error as Error).message);
  }
}

port.on("close", () => link.close());
port.on("message", ({ request, seconds }: { request: Request; seconds: number }) => {
  void answer(request, seconds).then((fields) => {
    port.postMessage(fields);
    Atomics.store(signal, 0, 1);
    Atomics.notify(signal, 0);
  });
});
