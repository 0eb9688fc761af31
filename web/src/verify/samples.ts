// Inputs for both models, and the comparison of their outputs.

import type { GraphValue } from "netlathe";
import { Tensor } from "onnxruntime-web/wasm";

import { parseTensorType } from "../tensor-type";

/** Seeded, so that a verdict repeats. */
function randomNumbers(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Reals lie in (-1, 1). Integers are 0 or 1, which suits indices and masks alike. */
function makeTensor(element: string, shape: number[], random: () => number): Tensor | undefined {
  const like = { length: shape.reduce((a, b) => a * b, 1) };
  const real = () => random() * 2 - 1;
  const bit = () => Math.round(random());
  const half = () => (bit() << 15) | (0x2c00 + Math.floor(random() * 0x1000));
  switch (element) {
    case "f32":
      return new Tensor("float32", Float32Array.from(like, real), shape);
    case "f64":
      return new Tensor("float64", Float64Array.from(like, real), shape);
    case "f16":
      return new Tensor("float16", Uint16Array.from(like, half), shape);
    case "i64":
      return new Tensor(
        "int64",
        BigInt64Array.from(like, () => BigInt(bit())),
        shape,
      );
    case "i32":
      return new Tensor("int32", Int32Array.from(like, bit), shape);
    case "i8":
      return new Tensor(
        "int8",
        Int8Array.from(like, () => real() * 128),
        shape,
      );
    case "u8":
      return new Tensor(
        "uint8",
        Uint8Array.from(like, () => random() * 256),
        shape,
      );
    case "bool":
      return new Tensor("bool", Uint8Array.from(like, bit), shape);
  }
}

/** Each size that is not fixed is `openSize`. */
export function makeInputs(inputs: GraphValue[], openSize: number): Record<string, Tensor> {
  const random = randomNumbers();
  const entries = inputs.map(({ name, type }): [string, Tensor] => {
    const { element = "", sizes = [] } = parseTensorType(type) ?? {};
    const shape = sizes.map((size) => size ?? openSize);
    const tensor = makeTensor(element, shape, random);
    if (!tensor) throw new Error(`the page cannot make up the input ${name} of type ${type}`);
    return [name, tensor];
  });
  return Object.fromEntries(entries);
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? 2 ** (exponent - 15) * (1 + fraction)
        : 2 ** -14 * fraction;
  return bits >> 15 ? -size : size;
}

function elementsOf({ type, data }: Tensor): ArrayLike<unknown> {
  return type === "float16" && data instanceof Uint16Array ? Float32Array.from(data, fromHalf) : data;
}

/** The largest difference, relative to the largest expected element. Integers, shapes and infinities must be equal. */
export function relativeError(expected: Tensor, actual: Tensor): number {
  if (expected.type !== actual.type || String(expected.dims) !== String(actual.dims)) return Infinity;
  const [wanted, got] = [elementsOf(expected), elementsOf(actual)];
  const isReal = expected.type.startsWith("float");
  let [largest, difference] = [0, 0];
  for (let index = 0; index < wanted.length; ++index) {
    if (isReal && Number.isFinite(wanted[index]) && Number.isFinite(got[index])) {
      largest = Math.max(largest, Math.abs(Number(wanted[index])));
      difference = Math.max(difference, Math.abs(Number(wanted[index]) - Number(got[index])));
    } else if (!Object.is(wanted[index], got[index])) return Infinity;
  }
  return difference === 0 ? 0 : difference / largest;
}
