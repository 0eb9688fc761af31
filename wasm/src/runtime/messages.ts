// The messages that src/runtime/link.h describes.

export type Fields = Uint8Array<ArrayBuffer>[];

export interface ModelFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Request {
  fields: Fields;
  /** For "open": the model, then its data file. */
  files: ModelFile[];
}

export function fieldsOf(...texts: (string | number)[]): Fields {
  return texts.map((text) => new TextEncoder().encode(String(text)));
}

export function textOf(field: Uint8Array | undefined): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(field);
}

export function buffersOf({ fields, files }: Request): ArrayBuffer[] {
  return [...fields, ...files.map(({ bytes }) => bytes)].map(({ buffer }) => buffer);
}
