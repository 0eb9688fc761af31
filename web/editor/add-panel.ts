// The form for a new node.

import type { Edit, NewAttribute, Snapshot } from "netlathe";

import { attributeField, buttons, type Context, formOf, note, row, section, valueField } from "./fields";
import type { Step } from "./history";
import { readAttribute, readNumbers } from "./literals";
import { button, type Child, choiceField, element, textField } from "./shared/dom";
import { isOutput } from "./shared/values";
import { freshName, operandFrom } from "./steps";

type Field = HTMLInputElement | HTMLSelectElement;

/** The graph in which a value is defined. */
function graphOf({ graphs, nodes, values }: Snapshot, value: number): number {
  const { producer } = values[value];
  return producer === undefined
    ? Math.max(
        graphs.findIndex(({ inputs }) => inputs.includes(value)),
        0,
      )
    : nodes[producer].graph;
}

/** The fields that depend on the operator, and the step that they describe. */
function operatorFields(
  context: Context,
  after: number,
  operator: string,
): { view: Child[]; describe(inserts: boolean): Step } {
  const { graph } = context;
  const form = formOf(context, operator);
  const { name: source, type: sourceType } = graph.values[after];
  const roles = (form?.inputs ?? [{ name: "", repeats: true }]).flatMap((role) =>
    role.repeats ? [role, role, role] : role,
  );
  const operands = roles.map(({ name }, index) => {
    const isUnique = name && roles.filter((role) => role.name === name).length === 1;
    return valueField(isUnique ? name : `Operand ${index}`, "");
  });
  // TFLite's SPLIT takes its axis first.
  const main = Math.max(
    roles.findIndex(({ name }) => graph.dialect === "tflite" && name === "input"),
    0,
  );
  if (operands.length > 0) operands[main].value = source;
  const attributes = (form?.attributes ?? []).filter(({ kind }) => !["graphs", "tensors", "other"].includes(kind));
  const attributeFields = attributes.map((each) => attributeField(each, ""));
  const needed = Math.max(1, form?.outputs.filter(({ optional, repeats }) => !optional && !repeats).length ?? 1);
  const count = textField("Results", String(needed));
  const type = textField("Result type", form ? "" : sourceType, undefined, { placeholder: "as inferred" });
  const scale = textField("Scale and zero point", "", undefined, { placeholder: "as the operator needs" });
  const domain = operator.slice(0, Math.max(operator.lastIndexOf("."), 0));
  const version = textField("Version of the domain", "1");
  const imports = !form && domain && graph.dialect === "onnx" && !Object.hasOwn(graph.opsets, domain);

  function describe(inserts: boolean): Step {
    const short = operator.slice(operator.lastIndexOf(".") + 1);
    const scope = graphOf(graph, after);
    // An output keeps its name, so the value before it takes the new one.
    const movesOutput = inserts && scope === 0 && isOutput(graph, after);
    const name = freshName(graph, `${source}${movesOutput ? "_before" : ""}_${short}`);
    const given = operands.map(({ value }, index) =>
      operandFrom(graph, value.trim(), `${name}_operand${index}`, after),
    );
    const inputs = given.map(({ value }) => value);
    while (inputs.at(-1) === null) inputs.pop();
    if (!/^[1-9]\d{0,3}$/.test(count.value.trim())) throw new Error(`'${count.value}' is not a count of results.`);
    const outputs = Array.from({ length: Number(count.value) }, (_, index) =>
      index > 0 ? freshName(graph, `${name}_result${index}`) : name,
    );
    const set: Record<string, NewAttribute> = {};
    for (const [index, { value }] of attributeFields.entries()) {
      if (value.trim()) set[attributes[index].name] = readAttribute(attributes[index].kind, value.trim());
    }
    const edits: Edit[] = imports ? [{ kind: "importOpset", domain, version: Number(version.value) }] : [];
    edits.push(...given.flatMap((operand) => operand.edits));
    edits.push({ kind: "addNode", operator, inputs, outputs, attributes: set, graph: scope });
    const [size, zero = 0] = readNumbers(scale.value).map(Number);
    const quantization = size === undefined ? undefined : { scales: [size], zeroPoints: [zero] };
    const stated = type.value.trim() || (quantization && sourceType.replace(/\[.*/s, ""));
    if (stated) edits.push(...outputs.map((value): Edit => ({ kind: "setType", value, type: stated, quantization })));
    edits.push(
      inserts ? { kind: "replaceUses", value: after, with: name, outputs: true } : { kind: "addOutput", value: name },
    );
    return { title: `Add ${operator}`, edits, selects: movesOutput ? source : name };
  }

  const rows = (fields: Field[]) => fields.map((field) => row(field.ariaLabel ?? "", field));
  const results = [...(form?.outputs.length === 1 && !form.outputs[0].repeats ? [] : [count]), type];
  const view = [
    ...(form ? [] : [note("This operator is not known. Its attributes can be added afterwards.")]),
    ...rows(imports ? [version] : []),
    ...section("Operands", rows(operands)),
    ...section("Attributes", rows(attributeFields)),
    ...section("Results", rows(graph.dialect === "tflite" ? [...results, scale] : results)),
  ];
  return { view, describe };
}

/** It is drawn once, so that a refusal leaves all that was typed. */
export function addPanel(context: Context, after: number, cancel: () => void): HTMLFormElement {
  const { name } = context.graph.values[after];
  const operator = textField("Operator", "", undefined, { required: true, placeholder: "such as Softmax" });
  if (context.graph.dialect === "tflite") operator.placeholder = "such as SOFTMAX";
  operator.setAttribute("list", "operator-names");
  const places = [
    ["after", "In line"],
    ["beside", "As a new output"],
  ] as const;
  const place = choiceField("Place", graphOf(context.graph, after) === 0 ? places : places.slice(0, 1), "after");
  const details = element("div");
  let chosen: { label: string; fields: ReturnType<typeof operatorFields> } | undefined;
  function choose(): ReturnType<typeof operatorFields> {
    const typed = operator.value.trim();
    const label = Object.keys(context.operators).find((each) => each.toLowerCase() === typed.toLowerCase()) ?? typed;
    if (chosen?.label !== label) {
      chosen = { label, fields: operatorFields(context, after, label) };
      details.replaceChildren(...(formOf(context, label) || label.includes(".") ? chosen.fields.view : []));
    }
    return chosen.fields;
  }
  operator.oninput = choose;
  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    context.take(() => choose().describe(place.value === "after"));
  }
  return element("form", { onsubmit }, [
    element("h2", {}, ["A new node"]),
    note(`After ${name}`),
    row("Operator", operator),
    row("Place", place),
    buttons(element("button", { className: "primary" }, ["Add"]), button("Cancel", cancel)),
    details,
  ]);
}
