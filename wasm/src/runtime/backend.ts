// The far end of a link: a runtime in a worker or a process of its own.

import { type Fields, fieldsOf, type ModelFile, type Request, textOf } from "./messages.js";

export interface Tensor {
  /** Such as "f32". */
  element: string;
  shape: readonly number[];
  data: Uint8Array<ArrayBuffer> | string[];
}

export interface Opening {
  /** The model, then its data file. */
  files: ModelFile[];
  provider: string;
  /** Whether the runtime's own optimizer is on. */
  optimizes: boolean;
  /** Empty for the main graph, whose inputs and outputs have these names in order. */
  signature: string;
  inputs: string[];
  outputs: string[];
}

export interface BackendSession {
  run(feed: Map<string, Tensor>, outputs: string[]): Promise<{ outputs: Tensor[]; seconds: number }>;
  close(): unknown;
}

export interface Backend {
  /** It throws unless the runtime has the provider. */
  version(provider: string): string;
  open(opening: Opening): Promise<BackendSession>;
}

class FieldReader {
  #next = 0;
  constructor(readonly fields: Fields) {}

  get isAtEnd(): boolean {
    return this.#next === this.fields.length;
  }

  text(): string {
    return textOf(this.fields[this.#next++]);
  }

  texts(count = Number(this.text())): string[] {
    return Array.from({ length: count }, () => this.text());
  }

  tensor(): Tensor {
    const element = this.text();
    const shape = this.text().split(" ").filter(Boolean).map(Number);
    if (element === "string") return { element, shape, data: this.texts(shape.reduce((a, b) => a * b, 1)) };
    // Between processes, fields arrive as parts of one buffer, at any alignment.
    return { element, shape, data: new Uint8Array(this.fields[this.#next++]) };
  }
}

function tensorFields({ element, shape, data }: Tensor): Fields {
  const elements = Array.isArray(data) ? data.flatMap((text) => fieldsOf(text)) : [data];
  return fieldsOf(1, element, shape.join(" ")).concat(elements);
}

/** The backend is loaded at the first request. */
export function answerer(load: () => Backend | Promise<Backend>): (request: Request) => Promise<Fields> {
  const sessions = new Map<string, BackendSession>();
  let backend: Backend | undefined;

  async function carryOut(request: FieldReader, files: ModelFile[]): Promise<Fields> {
    backend ??= await load();
    const [command, subject] = request.texts(2);
    if (command === "describe") return fieldsOf(backend.version(subject));
    if (command === "open") {
      const [, provider, optimizes, signature] = request.texts(4);
      const [inputs, outputs, start] = [request.texts(), request.texts(), performance.now()];
      sessions.set(
        subject,
        await backend.open({ files, provider, optimizes: optimizes === "1", signature, inputs, outputs }),
      );
      return fieldsOf((performance.now() - start) / 1000);
    }
    const session = sessions.get(subject) as BackendSession;
    if (command === "close") {
      sessions.delete(subject);
      await session.close();
      return [];
    }
    const [wanted, feed] = [request.texts(), new Map<string, Tensor>()];
    while (!request.isAtEnd) feed.set(request.text(), request.tensor());
    const { outputs, seconds } = await session.run(feed, wanted);
    return fieldsOf(seconds).concat(outputs.flatMap(tensorFields));
  }

  return async ({ fields, files }) => {
    try {
      return fieldsOf("ok").concat(await carryOut(new FieldReader(fields), files));
    } catch (error) {
      // A trap leaves the runtime's memory in any state.
      if (backend && error instanceof WebAssembly.RuntimeError) return fieldsOf("crashed");
      const reason = error instanceof Error ? error.message : String(error);
      return fieldsOf("error", reason.replace(/\s+/g, " ").slice(0, 600));
    }
  };
}
