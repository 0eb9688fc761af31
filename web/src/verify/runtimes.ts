// Importing this gives the package its runtimes in this thread. Neither is loaded before a job needs it.

import { useRuntimes } from "netlathe";

useRuntimes({
  onnx: () => new Worker(new URL("./onnx-runtime.ts", import.meta.url), { type: "module" }),
  tflite: () => new Worker(new URL("./litert-worker.ts", import.meta.url), { type: "module" }),
});
