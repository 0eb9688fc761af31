import type { Backend, Opening, Tensor } from "./backend.js";

interface OrtTensor {
  type: string;
  dims: readonly number[];
  data: ArrayBufferView | string[];
}

interface OrtSession {
  run(feeds: object, fetches: string[], options: object): Promise<Record<string, unknown>>;
  release(): Promise<void>;
}

/** What is used of the module onnxruntime-web or onnxruntime-node. */
export interface OnnxRuntime {
  env: { versions: { common: string }; wasm: { numThreads?: number }; logLevel?: string };
  Tensor: new (type: never, data: never, dims: readonly number[]) => unknown;
  InferenceSession: { create(model: never, options: never): Promise<unknown> };
}

/** By netlathe's element types. A 16-bit float is held as its bits. */
const types: Record<string, [string, (new (buffer: ArrayBuffer) => ArrayBufferView)?] | undefined> = {
  f16: ["float16", Uint16Array],
  f32: ["float32", Float32Array],
  f64: ["float64", Float64Array],
  i8: ["int8", Int8Array],
  i16: ["int16", Int16Array],
  i32: ["int32", Int32Array],
  i64: ["int64", BigInt64Array],
  u8: ["uint8", Uint8Array],
  u16: ["uint16", Uint16Array],
  u32: ["uint32", Uint32Array],
  u64: ["uint64", BigUint64Array],
  bool: ["bool", Uint8Array],
  string: ["string"],
};

function tensorOf({ type, dims: shape, data }: OrtTensor): Tensor {
  const element = Object.keys(types).find((name) => types[name]?.[0] === type);
  if (!element) throw new Error(`tensors of ${type} cannot be passed`);
  if (Array.isArray(data)) return { element, shape, data };
  return { element, shape, data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice() };
}

/** The runtime wraps its message once for each graph around the node. */
function innermostCause(error: unknown): never {
  if (error instanceof Error) error.message = error.message.replace(/^.*(Status Message|ERROR_MESSAGE): /s, "");
  throw error;
}

function inMemory({ files: [model, ...data] }: Opening): [Uint8Array, object] {
  return [model.bytes, { externalData: data.map(({ name, bytes }) => ({ path: name, data: bytes })) }];
}

/** `locate` gives what to create a session from, and its further options. */
export function onnxBackend(ort: OnnxRuntime, locate: (opening: Opening) => [unknown, object] = inMemory): Backend {
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "fatal";

  function toOrt({ element, shape, data }: Tensor): unknown {
    const [type, Elements] = types[element] ?? [];
    if (!type) throw new Error(`tensors of ${element} cannot be passed`);
    const elements = Elements && !Array.isArray(data) ? new Elements(data.buffer) : data;
    return new ort.Tensor(type as never, elements as never, shape);
  }

  return {
    version: () => ort.env.versions.common,
    async open(opening) {
      const [model, further] = locate(opening);
      const options = {
        ...further,
        executionProviders: [opening.provider],
        graphOptimizationLevel: opening.optimizes ? "all" : "disabled",
        logSeverityLevel: 4,
      };
      const created = await ort.InferenceSession.create(model as never, options as never).catch(innermostCause);
      const session = created as OrtSession;
      return {
        async run(feed, wanted) {
          const feeds = Object.fromEntries([...feed].map(([name, tensor]) => [name, toOrt(tensor)]));
          const start = performance.now();
          const results = await session.run(feeds, wanted, { logSeverityLevel: 4 }).catch(innermostCause);
          const seconds = (performance.now() - start) / 1000;
          return { outputs: wanted.map((name) => tensorOf(results[name] as OrtTensor)), seconds };
        },
        close: () => session.release(),
      };
    },
  };
}
