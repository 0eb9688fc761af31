// The process in which ONNX Runtime runs under Node.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";

import { answerer, type Backend } from "./backend.js";
import type { Request } from "./messages.js";
import { onnxBackend, type OnnxRuntime } from "./onnx.js";

async function installed(name: string): Promise<OnnxRuntime | undefined> {
  try {
    return (await import(name)) as OnnxRuntime;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    return undefined;
  }
}

/** onnxruntime-node finds a data file only beside a model's file. */
function throughFiles(ort: OnnxRuntime): Backend {
  let folder = "";
  const backend = onnxBackend(ort, ({ files }) => {
    if (files.length === 1) return [files[0].bytes, {}];
    folder = fs.mkdtempSync(path.join(os.tmpdir(), ".netlathe-"));
    for (const { name, bytes } of files) fs.writeFileSync(path.join(folder, name), bytes);
    return [path.join(folder, files[0].name), {}];
  });
  const removeFiles = () => folder && fs.rmSync(folder, { recursive: true, force: true });
  return { ...backend, open: (opening) => backend.open(opening).finally(removeFiles) };
}

const answer = answerer(async () => {
  const native = await installed("onnxruntime-node");
  if (native) return throughFiles(native);
  const web = await installed("onnxruntime-web");
  if (web) return onnxBackend(web);
  throw new Error("ONNX Runtime was not found; run 'npm install onnxruntime-node' beside netlathe");
});

process.on("message", (request: Request) => void answer(request).then((fields) => process.send?.(fields)));

// A run that never ends blocks this thread, and must not outlive the parent.
const watch = `setInterval(() => { try { process.kill(${process.ppid}, 0); } catch { process.kill(process.pid, 9); } }, 500)`;
new Worker(watch, { eval: true }).unref();
