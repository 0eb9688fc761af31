// Inputs for both models, and the comparison of their outputs.

/** By the element types of netlathe. A 16-bit float is held as its bits. */
export const arrayTypes = {
  f16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  bool: Uint8Array,
};

export type Element = keyof typeof arrayTypes;

export interface Numbers {
  element: Element;
  shape: readonly number[];
  data: InstanceType<(typeof arrayTypes)[Element]>;
}

export type Sample = Numbers | { element: "string"; shape: readonly number[]; data: string[] };

export interface InputType {
  name: string;
  element?: Sample["element"];
  shape: readonly (number | string)[];
}

/** A model in a runtime. */
export interface Session {
  inputs: InputType[];
  run(inputs: Map<string, Sample>): Promise<Map<string, Sample>>;
}

/** Seeded, so that a verdict repeats. */
function randomNumbers(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Reals lie in (-1, 1), and short integers span their range. Others are 0 or 1, which suits indices and masks alike. */
function elementMaker(element: Element, random: () => number): () => number | bigint {
  const bit = () => Math.round(random());
  if (element === "f16") return () => (bit() << 15) | (0x2c00 + Math.floor(random() * 0x1000));
  if (element.startsWith("f")) return () => random() * 2 - 1;
  if (/8|16/.test(element)) return () => random() * 2 ** 16;
  return element.endsWith("64") ? () => BigInt(bit()) : bit;
}

/** Such a size is a name, or -1 in 32 bits with or without a sign. */
export function isOpen(size: number | string): boolean {
  return typeof size === "string" || (size | 0) < 0;
}

/** Each size that is not fixed is `openSize`. */
export function makeInputs(inputs: InputType[], openSize: number): Map<string, Sample> {
  const random = randomNumbers();
  const entries = inputs.map(({ name, element, shape: sizes }): [string, Sample] => {
    if (!element) throw new Error(`the page cannot make up an input of the type that ${name} has`);
    const shape = sizes.map((size) => (isOpen(size) ? openSize : Number(size)));
    const length = shape.reduce((a, b) => a * b, 1);
    if (element === "string") return [name, { element, shape, data: Array.from({ length }, () => "a") }];
    const data = new arrayTypes[element](length);
    const next = elementMaker(element, random);
    for (let index = 0; index < data.length; ++index) data[index] = next();
    return [name, { element, shape, data }];
  });
  return new Map(entries);
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

function elementsOf({ element, data }: Sample): ArrayLike<unknown> {
  return element === "f16" ? Float32Array.from(data as Uint16Array, fromHalf) : data;
}

/** The largest difference, relative to the largest expected element. Integers, shapes and infinities must be equal. */
export function relativeError(expected: Sample, actual: Sample): number {
  if (expected.element !== actual.element || String(expected.shape) !== String(actual.shape)) return Infinity;
  const [wanted, got] = [elementsOf(expected), elementsOf(actual)];
  const isReal = expected.element.startsWith("f");
  let [largest, difference] = [0, 0];
  for (let index = 0; index < wanted.length; ++index) {
    if (isReal && Number.isFinite(wanted[index]) && Number.isFinite(got[index])) {
      largest = Math.max(largest, Math.abs(Number(wanted[index])));
      difference = Math.max(difference, Math.abs(Number(wanted[index]) - Number(got[index])));
    } else if (!Object.is(wanted[index], got[index])) return Infinity;
  }
  return difference === 0 ? 0 : difference / largest;
}
