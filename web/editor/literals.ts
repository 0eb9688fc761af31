// Reads what the user types. What makes no sense throws an Error that says what would.

import type { Attribute, NewAttribute, NewTensor, Scalar } from "netlathe";

import { findSizeFault, parseTensorType } from "./shared/sizes";

export const elementTypes = "f32 f16 bf16 f64 i8 i16 i32 i64 u8 u16 u32 u64 bool".split(" ");

function readNumber(word: string): number | bigint {
  if (/^(true|false)$/i.test(word)) return Number(word.toLowerCase() === "true");
  if (/^[+-]?\d+$/.test(word) && !Number.isSafeInteger(Number(word))) return BigInt(word);
  const number = Number(word.replace("−", "-").replace(/^([+-]?)inf$/i, "$1Infinity"));
  if (Number.isNaN(number) && !/^[+-]?nan$/i.test(word)) throw new Error(`'${word}' is not a number.`);
  return number;
}

/** With commas or spaces between them, in any brackets. */
export function readNumbers(text: string): (number | bigint)[] {
  return (text.match(/[^\s,;[\](){}]+/g) ?? []).map(readNumber);
}

/** In the text form, as edits take it. */
export function typeText(element: string, sizes: string[]): string {
  const fault = findSizeFault(sizes);
  if (fault) throw new Error(`${fault}.`);
  return `${element}[${sizes.map((size) => (/^(\w+|\?)$/.test(size) ? size : JSON.stringify(size))).join(",")}]`;
}

/** One number fills all of it. A list of one axis takes as many as are given. */
export function readElements(type: string, text: string, mayResize = false): NewTensor {
  const { element, sizes } = parseTensorType(type.replaceAll(" ", "")) ?? {};
  if (!element || !sizes?.every((size) => typeof size === "number")) {
    throw new Error(`'${type}' is not the type of a constant, such as f32[2,3].`);
  }
  const elements = readNumbers(text);
  if (mayResize && sizes.length === 1) return { type: element, shape: [elements.length], elements };
  const count = sizes.reduce((a, b) => a * b, 1);
  const fills = elements.length === 1 && count <= 2 ** 24;
  return { type: element, shape: sizes, elements: fills ? Array<number | bigint>(count).fill(elements[0]) : elements };
}

export const isTensorText = (text: string) => /^([[{]|[+-]?\.?\d[\d.e+-]*$|\w+\[.*\]\s*\{)/s.test(text);

/** "f32[2] {1, 2}", or "[1, 2]" and "0.5", whose elements have the type that is given for their kind. */
export function readTensor(text: string, types: { whole: string; real: string }): NewTensor {
  const [, type, list] = /^(\w+\[.*?\])\s*(\{.*)$/s.exec(text) ?? [];
  if (type) return readElements(type, list);
  const element = /[.e]|inf|nan/i.test(text) ? types.real : types.whole;
  return readElements(`${element}[${/[[{,]/.test(text) ? "0" : ""}]`, text, true);
}

export function tensorText(type: string, elements: readonly Scalar[]): string {
  return `${type} {${elements.join(", ")}}`;
}

/** Undefined if it cannot be edited as text. */
export function attributeText(attribute: Attribute): string | undefined {
  const { kind, value } = attribute;
  if (kind === "tensor") {
    return attribute.elements?.length === attribute.count
      ? attribute.elements && tensorText(value, attribute.elements)
      : undefined;
  }
  if (kind === "graphs" || kind === "tensors" || kind === "other") return undefined;
  // A comma within an item would split it.
  if (kind === "strings" && value.some((item) => !/^[^,\s]([^,]*[^,\s])?$/.test(item))) return JSON.stringify(value);
  return (kind === "int" && attribute.elementType) || (Array.isArray(value) ? value.join(", ") : String(value));
}

export function readAttribute(kind: Attribute["kind"], text: string): NewAttribute {
  if (kind === "string") return { kind, value: text };
  if (kind === "strings") {
    const value = /^\[\s*["\]]/.test(text)
      ? (JSON.parse(text) as string[])
      : text.split(",").map((item) => item.trim());
    return { kind, value };
  }
  if (kind === "ints" || kind === "floats") return { kind, value: readNumbers(text) };
  if (kind === "int" || kind === "float")
    return { kind, value: /^(bf|[fiu])\d|^bool$|^string$/.test(text) ? text : readNumber(text) };
  return readTensor(text, { whole: "i64", real: "f32" });
}
