// netlathe/runtime: for the script of a worker that `useRuntimes` starts.

import { answerer, type Backend } from "./backend.js";
import { buffersOf, type Request } from "./messages.js";

export type { Backend, BackendSession, Opening, Tensor } from "./backend.js";
export { onnxBackend, type OnnxRuntime } from "./onnx.js";

/** Makes this worker run models. Call it before the script's first `await`, or a request may be missed. */
export function serve(load: () => Backend | Promise<Backend>): void {
  const answer = answerer(load);
  addEventListener("message", ({ data }: MessageEvent<Request>) => {
    void answer(data).then((fields) => postMessage(fields, { transfer: buffersOf({ fields, files: [] }) }));
  });
}
