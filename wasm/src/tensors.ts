import type { NewTensor } from "./graph-types.js";

function hasBytes(value: unknown): value is NewTensor & { bytes: ArrayBufferView } {
  return typeof value === "object" && value !== null && "bytes" in value && ArrayBuffer.isView(value.bytes);
}

/** The bytes of tensors cross beside the JSON, which refers to them by index. */
export function encodeWithTensors(data: object): { json: string; buffers: Uint8Array[] } {
  const buffers: Uint8Array[] = [];
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
    if (!hasBytes(value)) return value;
    const { buffer, byteOffset, byteLength } = value.bytes;
    return {
      type: value.type,
      shape: value.shape,
      buffer: buffers.push(new Uint8Array(buffer, byteOffset, byteLength).slice()) - 1,
    };
  });
  return { json, buffers };
}
