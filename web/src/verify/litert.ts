// This calls the bindings under LiteRT's own classes, which take no int8 tensors and load only in a classic worker.

import create from "@litertjs/core/wasm/litert_wasm_compat_internal.js";
import wasmAddress from "@litertjs/core/wasm/litert_wasm_compat_internal.wasm?url";

import { arrayTypes, type Element, type Numbers, type Session } from "./samples";

/** By their numbers in LiteRT. */
const elements: Record<number, Element | undefined> = {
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

function describe(type: TensorType): { element?: Element; shape: number[] } {
  return { element: elements[type.elementType().value], shape: listOf<number>(type.layout().dimensions()) };
}

function bufferOf({ data }: Numbers, type: TensorType): TensorBuffer {
  if (data.byteLength !== type.bytes()) throw new Error("LiteRT runs it only at the sizes that its file stores");
  const { LiteRtTensorBuffer, LiteRtTensorBufferType } = wasm;
  const buffer = LiteRtTensorBuffer.createManaged(environment, LiteRtTensorBufferType.HOST_MEMORY, type, type.bytes());
  withBytes(buffer, (bytes) => bytes.set(new Uint8Array(data.buffer)));
  return buffer;
}

function sampleOf(name: string, buffer: TensorBuffer): Numbers {
  const { element, shape } = describe(buffer.tensorType());
  if (!element) throw new Error(`the page cannot compare the output ${name}`);
  return { element, shape, data: new arrayTypes[element](withBytes(buffer, (bytes) => bytes.slice().buffer)) };
}

/** It runs every signature. Nothing is freed, as the worker ends with its verdict. */
export async function createSession([file]: File[]): Promise<Session> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = wasm._malloc(bytes.length);
  wasm.HEAPU8.set(bytes, start);
  const model = await checked(() => wasm.loadModel(environment, start, bytes.length));
  const compiled = await checked(() => wasm.compileModel(environment, model, { accelerator: "wasm" }));
  const signatures = Array.from({ length: model.getNumSignatures() }, (_, index) => {
    const signature = model.getSignature(index);
    const prefix = model.getNumSignatures() > 1 ? `${signature.key()}/` : "";
    const [inputs, outputs] = [signature.inputNames(), signature.outputNames()].map((names) =>
      listOf<string>(names).map((name) => prefix + name),
    );
    return { index, outputs, inputs: inputs.map((name, at) => ({ name, type: model.getInputTensorType(index, at) })) };
  });
  return {
    inputs: signatures.flatMap(({ inputs }) => inputs.map(({ name, type }) => ({ name, ...describe(type) }))),
    async run(samples) {
      const results = new Map<string, Numbers>();
      for (const { index, inputs, outputs } of signatures) {
        const buffers = inputs.map(({ name, type }) => bufferOf(samples.get(name) as Numbers, type));
        const made = await checked(() => compiled.run(index, buffers));
        for (const [at, name] of outputs.entries()) results.set(name, sampleOf(name, made[at]));
      }
      return results;
    },
  };
}
