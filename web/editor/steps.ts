// The edits behind the editor's actions.

import type { Edit, Reference, Snapshot } from "netlathe";

import type { Step } from "./history";
import { isTensorText, readTensor, typeText } from "./literals";
import { parseTensorType, splitSizes } from "./shared/sizes";
import { isOutput, isWeight, present, readersOf } from "./shared/values";

export function freshName({ values }: Snapshot, wanted: string): string {
  const taken = new Set(values.map(({ name }) => name));
  let name = wanted;
  for (let count = 2; taken.has(name); ++count) name = `${wanted}_${count}`;
  return name;
}

/** Removes those of the operands that are constants of this node alone. */
function dropConstants(graph: Snapshot, operands: number[]): Edit[] {
  return [...new Set(operands)].flatMap((value): Edit[] => {
    const { kind, producer } = graph.values[value];
    if (!isWeight(graph, value) || kind === "input" || isOutput(graph, value) || readersOf(graph, value).length > 1)
      return [];
    return [producer === undefined ? { kind: "removeValue", value } : { kind: "removeNode", node: producer }];
  });
}

/** Its first operand that is no weight stands in for its result. */
export function removal(graph: Snapshot, node: number): Step {
  const { inputs, outputs, operator } = graph.nodes[node];
  const operands = present(inputs);
  const isRead = present(outputs).some((value) => isOutput(graph, value) || readersOf(graph, value).length > 0);
  const value = isRead ? (operands.find((each) => !isWeight(graph, each)) ?? operands.at(0)) : undefined;
  const edits: Edit[] = value === undefined ? [] : [{ kind: "setOperand", node, index: 0, value }];
  edits.push({ kind: "removeNode", node, bypass: isRead });
  return {
    title: `Remove ${operator}`,
    selects: null,
    edits: [
      ...edits,
      ...dropConstants(
        graph,
        operands.filter((each) => each !== value),
      ),
    ],
  };
}

/** A name is that of a value, and numbers become a new constant, with `edits` that make it. */
export function operandFrom(
  graph: Snapshot,
  text: string,
  name: string,
  like?: number | null,
): { value: Reference | null; edits: Edit[] } {
  if (!isTensorText(text) || graph.values.some((value) => value.name === text))
    return { value: text || null, edits: [] };
  const element = parseTensorType(graph.values[like ?? -1]?.type ?? "")?.element ?? "";
  const types = { whole: graph.dialect === "tflite" ? "i32" : "i64", real: /^b?f/.test(element) ? element : "f32" };
  const value = freshName(graph, name);
  return { value, edits: [{ kind: "setWeight", value, tensor: readTensor(text, types) }] };
}

export function rewiring(graph: Snapshot, node: number, index: number, text: string): Step {
  const { inputs, operator } = graph.nodes[node];
  const { value, edits } = operandFrom(graph, text, `${operator}_operand${index}`, inputs[0]);
  const old = present(inputs.slice(index, index + 1)).filter((id) => inputs.indexOf(id) === inputs.lastIndexOf(id));
  return {
    title: `Rewire ${operator}`,
    edits: [...edits, { kind: "setOperand", node, index, value }, ...dropConstants(graph, old)],
  };
}

/** For an option that changes the model's interface, without optimizing. */
const alone = { skip: ["default"] };

export function retyping({ values }: Snapshot, value: number, element: string): Step {
  const { name, type } = values[value];
  const sizes = parseTensorType(type)?.sizes.map(String) ?? [];
  const otherwise = { title: "Convert it with a Cast", options: { ...alone, inputType: { [name]: element } } };
  return {
    title: `Change the type of ${name}`,
    edits: [{ kind: "setInput", value, type: typeText(element, sizes) }],
    otherwise,
  };
}

/** Constants may hold a size that the file fixes, such as a batch of 1, and must then be rewritten with it. */
export function resizing({ values }: Snapshot, value: number, text: string): Step {
  const { name, type } = values[value];
  const { element = "", sizes: old = [] } = parseTensorType(type) ?? {};
  const sizes = splitSizes(text);
  const title = `Change the sizes of ${name}`;
  const edits: Edit[] = [{ kind: "setInput", value, type: typeText(element, sizes) }];
  if (
    sizes.length !== old.length ||
    old.every((size, axis) => typeof size === "string" || String(size) === sizes[axis])
  )
    return { title, edits };
  const named = sizes.map((size, axis) =>
    size === "?" && typeof old[axis] === "number" ? `${name}_dim${axis}` : size,
  );
  return {
    title,
    options: { ...alone, inputShape: { [name]: named } },
    otherwise: { title: "Change only the input", edits },
  };
}

export function cut(side: "inputs" | "outputs", values: number[]): Step {
  return { title: "Cut the model", edits: [{ kind: "extract", [side]: values }] };
}
