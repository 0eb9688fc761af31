import type ChildProcess from "node:child_process";
import { fileURLToPath } from "node:url";

import { loadBuiltin } from "../node-files.js";
import { lacking, type Starter } from "./link.js";
import type { Fields } from "./messages.js";

/** A thread would not do: a crash of onnxruntime-node ends its whole process. */
const startProcess: Starter = (hear, lose) => {
  const { fork } = loadBuiltin("node:child_process") as typeof ChildProcess;
  const script = fileURLToPath(new URL("./node-process.js", import.meta.url));
  const child = fork(script, { serialization: "advanced", stdio: ["ignore", "ignore", "ignore", "ipc"], execArgv: [] });
  child.on("message", (answer) => hear(answer as Fields));
  child.on("error", lose).on("exit", lose);
  return { post: (request) => void child.send(request), stop: () => void child.kill("SIGKILL") };
};

export const nodeStarters = {
  onnx: startProcess,
  tflite: lacking("LiteRT does not run under Node; use the native command or the page"),
};
