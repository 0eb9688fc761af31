// This calls the bindings under LiteRT's own classes, which take no int8 tensors and load only in a classic worker.

import create from "@litertjs/core/wasm/litert_wasm_compat_internal.js";
import wasmAddress from "@litertjs/core/wasm/litert_wasm_compat_internal.wasm?url";
import type { Backend, BackendSession, Opening, Tensor } from "netlathe/runtime";

/** By their numbers in LiteRT. */
const elements: Record<number, string | undefined> = {
  1: "f32",
  2: "i32",
  3: "u8",
  4: "i64",
  6: "bool",
  7: "i16",
  9: "i8",
  10: "f16",
  11: "f64",
  13: "u64",
  16: "u32",
  17: "u16",
};

const fixedSizes = "LiteRT for the web runs a model only at the sizes that its file stores";

let complaints: string[] = [];
const wasm = await create({ locateFile: () => wasmAddress, print() {}, printErr: (line) => complaints.push(line) });
const environment = wasm.LiteRtEnvironment.create(null);

type TensorBuffer = ReturnType<typeof wasm.LiteRtTensorBuffer.createManaged>;
type TensorType = ReturnType<TensorBuffer["tensorType"]>;

function listOf<T>(vector: { size(): number; get(index: number): T }): T[] {
  return Array.from({ length: vector.size() }, (_, index) => vector.get(index));
}

/** LiteRT prints why a step fails. After a run that fails it throws nothing, and gives outputs that it never wrote. */
async function checked<T>(step: () => T | Promise<T>): Promise<T> {
  complaints = [];
  const [outcome] = await Promise.allSettled([Promise.resolve().then(step)]);
  const complaint = complaints.find((line) => line.startsWith("ERROR: "));
  if (complaint) throw new Error(complaint.replace(/^ERROR: (\[.*?\] )?/, ""));
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

function withBytes<T>(buffer: TensorBuffer, use: (bytes: Uint8Array) => T): T {
  const start = buffer.lock(wasm.LiteRtTensorBufferLockMode.READ_WRITE) >>> 0;
  const result = use(wasm.HEAPU8.subarray(start, start + buffer.packedSize()));
  buffer.unlock();
  return result;
}

function shapeOf(type: TensorType): number[] {
  return listOf<number>(type.layout().dimensions());
}

function bufferOf(tensor: Tensor | undefined, type: TensorType): TensorBuffer {
  const data = tensor?.data;
  if (!(data instanceof Uint8Array)) throw new Error("the page passes no strings to LiteRT");
  if (String(tensor?.shape) !== String(shapeOf(type))) throw new Error(fixedSizes);
  const { LiteRtTensorBuffer, LiteRtTensorBufferType } = wasm;
  const buffer = LiteRtTensorBuffer.createManaged(environment, LiteRtTensorBufferType.HOST_MEMORY, type, type.bytes());
  withBytes(buffer, (bytes) => bytes.set(data));
  return buffer;
}

function tensorOf(buffer: TensorBuffer): Tensor {
  const type = buffer.tensorType();
  const element = elements[type.elementType().value];
  if (!element) throw new Error("the page cannot compare an output of that type");
  return { element, shape: shapeOf(type), data: withBytes(buffer, (bytes) => bytes.slice()) };
}

async function open({ files: [{ bytes }], signature: key, inputs, outputs }: Opening): Promise<BackendSession> {
  const start = wasm._malloc(bytes.length);
  wasm.HEAPU8.set(bytes, start);
  const model = await checked(() => wasm.loadModel(environment, start, bytes.length));
  const compiled = await checked(() => wasm.compileModel(environment, model, { accelerator: "wasm" }));
  const signatures = Array.from({ length: model.getNumSignatures() }, (_, index) => model.getSignature(index));
  const namesOf = (index: number) =>
    [signatures[index].inputNames(), signatures[index].outputNames()].map((names) => listOf<string>(names));
  const holds = (names: string[], wanted: string[]) => names.every((name) => wanted.includes(name));
  const isWanted = (index: number) =>
    key ? signatures[index].key() === key : holds(namesOf(index)[0], inputs) && holds(namesOf(index)[1], outputs);
  const found = signatures.findIndex((_, index) => isWanted(index));
  // A main graph without a signature gets one with the tensors' names, which netlathe replaces if they are not unique.
  const [index, [inputNames, outputNames]] = found < 0 ? [0, [inputs, outputs]] : [found, namesOf(found)];
  return {
    async run(feed, wanted) {
      const given = inputNames.map((name, at) => bufferOf(feed.get(name), model.getInputTensorType(index, at)));
      const began = performance.now();
      const made = await checked(() => compiled.run(index, given));
      const seconds = (performance.now() - began) / 1000;
      const results = wanted.map((name) => tensorOf(made[outputNames.indexOf(name)]));
      for (const buffer of [...given, ...made]) buffer.delete();
      return { outputs: results, seconds };
    },
    close() {
      compiled.delete();
      model.delete();
      wasm._free(start);
    },
  };
}

export const liteRtBackend: Backend = { version: () => "for the web", open };
