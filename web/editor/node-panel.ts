// The selected node.

import type { Attribute, Edit, GraphNode } from "netlathe";

import {
  attributeField,
  buttons,
  type Context,
  editing,
  formOf,
  mostRows,
  nameField,
  note,
  row,
  scaleFields,
  section,
  valueField,
  weightFields,
} from "./fields";
import { attributeText, readAttribute } from "./literals";
import { button, type Child, choiceField, element, textField } from "./shared/dom";
import { isOutput, isWeight, usedResults } from "./shared/values";
import { cut, removal, rewiring } from "./steps";

const editableKinds = ["int", "float", "string", "ints", "floats", "strings", "tensor"] as const;

function actions(context: Context, id: number): HTMLElement {
  const { graph } = context;
  const results = usedResults(graph, id);
  const [first] = results;
  const items = [button("Remove", () => context.take(() => removal(graph, id)))];
  if (results.length > 0) items.unshift(button("Add a node after it", () => context.addAfter(first)));
  // Only the main graph has the model's inputs and outputs.
  if (results.length === 0 || graph.nodes[id].graph !== 0) return buttons(...items);
  const edits: Edit[] = [{ kind: "addOutput", value: first }];
  if (!isOutput(graph, first))
    items.push(button("Make it an output", () => context.take(() => ({ title: "Add an output", edits }))));
  items.push(button("Start the model after it", () => context.take(() => cut("inputs", results))));
  items.push(button("End the model here", () => context.take(() => cut("outputs", results))));
  return buttons(...items);
}

function attributeRows(context: Context, id: number, node: GraphNode): Child[] {
  const known = formOf(context, node.operator)?.attributes;
  const others = node.attributes.filter(({ name }) => !known?.some((form) => form.name === name));
  const change = (name: string, kind: Attribute["kind"]) =>
    editing(context, `Set ${name}`, (text) => ({
      kind: "setAttribute",
      node: id,
      name,
      value: text ? readAttribute(kind, text) : null,
    }));
  const rows = [...(known ?? []), ...others].flatMap((form) => {
    const given = node.attributes.find(({ name }) => name === form.name);
    if (given?.kind === "graphs") {
      const inner = context.graph.nodes.findIndex(({ graph }) => given.value.includes(graph));
      return inner < 0
        ? []
        : row(
            form.name,
            button("Open", () => context.reveal(inner), `Open ${form.name}`),
          );
    }
    const text = given ? attributeText(given) : editableKinds.some((kind) => kind === form.kind) ? "" : undefined;
    if (text === undefined) return given ? row(form.name, note(String(given.value ?? "…"))) : [];
    return row(form.name, attributeField(form, text, change(form.name, form.kind)));
  });
  if (known) return rows;
  const fields = [
    textField("Name of a new attribute", "", undefined, { placeholder: "name", required: true }),
    choiceField("Kind of the new attribute", editableKinds, "int"),
    textField("Value of the new attribute", "", undefined, { placeholder: "value", required: true }),
  ];
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const [name, kind, value] = [...(event.currentTarget as HTMLFormElement).elements] as HTMLInputElement[];
    change(name.value.trim(), kind.value as Attribute["kind"])(value.value.trim(), value);
  };
  return [
    ...rows,
    element("form", { onsubmit, className: "pair" }, [...fields, element("button", {}, ["Add the attribute"])]),
  ];
}

function operandRows(context: Context, id: number, node: GraphNode): Child[] {
  const { graph } = context;
  const roles = formOf(context, node.operator)?.inputs;
  const takesMore = !roles || roles.at(-1)?.repeats;
  const count = takesMore ? node.inputs.length + 1 : Math.max(node.inputs.length, roles.length);
  return Array.from({ length: Math.min(count, mostRows) }, (_, index) => {
    const title = (!takesMore && roles[index]?.name) || `Operand ${index}`;
    const value = node.inputs[index] ?? null;
    const rewire = (text: string, field: HTMLElement) => context.take(() => rewiring(graph, id, index, text), field);
    const field = valueField(title, value === null ? "" : graph.values[value].name, rewire);
    if (value === null) return row(title, field);
    return row(
      title,
      field,
      ...(isWeight(graph, value) ? weightFields(context, value) : [note(graph.values[value].type)]),
    );
  });
}

function resultRows(context: Context, node: GraphNode): Child[] {
  const { graph } = context;
  return node.outputs.flatMap((value, index) => {
    if (value === null) return [];
    const { name, type } = graph.values[value];
    // The file must state what inference cannot tell.
    const isStated = graph.dialect === "tflite" || !formOf(context, node.operator) || !type.includes("[");
    const state = editing(context, `State the type of ${name}`, (type) => ({ kind: "setType", value, type }));
    const typeView = isStated ? textField(`Type of result ${index}`, type, state) : note(type);
    return row(
      `Result ${index}`,
      nameField(context, value, `Name of result ${index}`),
      typeView,
      ...scaleFields(context, value),
    );
  });
}

export function nodePanel(context: Context, id: number): Child[] {
  const node = context.graph.nodes[id];
  const rename = editing(context, `Rename ${node.operator}`, (name) => ({ kind: "renameNode", node: id, name }));
  const body = context.graph.nodes.findIndex(({ graph }) => context.graph.graphs[graph].function === node.operator);
  return [
    element("h2", {}, [node.operator]),
    actions(context, id),
    row("Name", textField("Name of the node", node.name, rename)),
    ...(body < 0 ? [] : [buttons(button("Open the function", () => context.reveal(body)))]),
    ...section("Attributes", attributeRows(context, id, node)),
    ...section("Operands", operandRows(context, id, node)),
    ...section("Results", resultRows(context, node)),
  ];
}
