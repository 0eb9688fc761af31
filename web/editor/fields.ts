// The parts that the panels share.

import type { Attribute, Edit, OperatorForm, WeightStatistics } from "netlathe";

import type { State, Step } from "./history";
import { elementTypes, readElements, readNumbers } from "./literals";
import { button, type Child, choiceField, element, keyed, textField } from "./shared/dom";
import { parseTensorType } from "./shared/sizes";
import { isOutput, readersOf } from "./shared/values";
import { resizing, retyping } from "./steps";

/** What a panel shows, and what it can ask for. */
export interface Context extends State {
  /** `describe` may throw. If the step is refused, `field` is marked. */
  take(describe: () => Step, field?: HTMLElement): void;
  reveal(node: number): void;
  addAfter(value: number): void;
  /** Undefined until it has been read, which draws the panel again. */
  statisticsOf(value: number): WeightStatistics | undefined;
}

export const mostRows = 200;
const mostEditedElements = 1024;

export const note = (text: string) => element("small", {}, [text]);
export const buttons = (...items: Child[]) => element("div", { className: "row" }, items);

export function row(title: string, ...parts: Child[]): HTMLElement {
  return keyed(
    title,
    element("div", { className: "entry" }, [element("span", {}, [title]), element("div", {}, parts)]),
  );
}

export function section(title: string, rows: Child[]): Child[] {
  if (rows.length === 0) return [];
  const shown =
    rows.length > mostRows ? [...rows.slice(0, mostRows), note(`and ${rows.length - mostRows} more`)] : rows;
  return [keyed(title, element("section", {}, [element("h3", {}, [title]), ...shown]))];
}

/** For a field's `commit`. */
export function editing(context: Context, title: string, edits: (text: string) => Edit | Edit[]) {
  return (text: string, field: HTMLElement) => context.take(() => ({ title, edits: [edits(text)].flat() }), field);
}

export function formOf({ graph, operators }: State, operator: string): OperatorForm | undefined {
  return [graph.operators, operators].find((forms) => Object.hasOwn(forms, operator))?.[operator];
}

export function valueField(label: string, text: string, commit?: Parameters<typeof textField>[2]): HTMLInputElement {
  const field = textField(label, text, commit, { placeholder: "a name, or numbers" });
  field.setAttribute("list", "value-names");
  return field;
}

export function attributeField(
  form: Pick<Attribute, "name" | "kind"> & Partial<OperatorForm["attributes"][number]>,
  text: string,
  commit?: (text: string, field: HTMLElement) => void,
): HTMLInputElement | HTMLSelectElement {
  const choices = form.isElementType ? elementTypes : form.kind === "string" ? form.choices : undefined;
  const absent = form.default === undefined ? (form.required ? "needed" : "") : `${form.default} (default)`;
  if (choices) return choiceField(form.name, [["", absent], ...choices], text, commit);
  return textField(form.name, text, commit, { placeholder: absent || form.kind });
}

export function nameField(context: Context, value: number, label: string): HTMLElement {
  const { name } = context.graph.values[value];
  const rename = editing(context, `Rename ${name}`, (name) => ({ kind: "renameValue", value, name }));
  return textField(label, name, rename);
}

export function scaleFields(context: Context, value: number): Child[] {
  const { name, type, quantization, manyScales } = context.graph.values[value];
  if (manyScales) return [note(`${manyScales.count} scales along axis ${manyScales.axis}`)];
  if (context.graph.dialect !== "tflite" || (!quantization && !/^[iu](8|16)/.test(type))) return [];
  const field = (key: "scales" | "zeroPoints", title: string) => {
    const commit = editing(context, `Change the ${title} of ${name}`, (text) => {
      const given = { scales: [1], zeroPoints: [0], ...quantization, [key]: readNumbers(text).map(Number) };
      return { kind: "setType", value, quantization: text ? given : null };
    });
    return element("label", {}, [
      title,
      textField(`The ${title} of ${name}`, quantization?.[key].join(", ") ?? "", commit),
    ]);
  };
  return [element("div", { className: "pair" }, [field("scales", "scale"), field("zeroPoints", "zero point")])];
}

export function weightFields(context: Context, value: number): Child[] {
  const { name, type, elements: few } = context.graph.values[value];
  const readers = readersOf(context.graph, value).length;
  const count = parseTensorType(type)?.sizes.reduce<number>((product, size) => product * Number(size), 1) ?? NaN;
  const elements = few ?? (count <= mostEditedElements ? context.statisticsOf(value)?.elements : undefined);
  const sharing = readers > 1 ? [note(`${readers} nodes read it.`)] : [];
  if (!elements) return [note(type), ...sharing, ...scaleFields(context, value)];
  const text = elements.join(", ");
  const set = (tensor: (typed: string) => ReturnType<typeof readElements>) =>
    editing(context, `Change ${name}`, (typed) => ({ kind: "setWeight", value, tensor: tensor(typed) }));
  const commit = set((typed) => readElements(type, typed, true));
  const area = element("textarea", { ariaLabel: `Values of ${name}`, defaultValue: text, spellcheck: false });
  area.rows = Math.min(6, Math.ceil((text.length + 1) / 32));
  area.onchange = ({ currentTarget }) =>
    commit((currentTarget as HTMLTextAreaElement).value, currentTarget as HTMLElement);
  const retype = set((typed) => readElements(typed, new Set(elements).size === 1 ? String(elements[0]) : text));
  return [textField(`Type of ${name}`, type, retype), area, ...sharing, ...scaleFields(context, value)];
}

function inputTypeFields(context: Context, value: number): Child[] {
  const { name, type } = context.graph.values[value];
  const tensor = parseTensorType(type);
  if (!tensor) {
    return [
      textField(
        `Type of ${name}`,
        type,
        editing(context, `Change the type of ${name}`, (type) => ({ kind: "setInput", value, type })),
      ),
    ];
  }
  const fields = [
    choiceField(`Type of ${name}`, elementTypes, tensor.element, (chosen, field) =>
      context.take(() => retyping(context.graph, value, chosen), field),
    ),
    textField(`Sizes of ${name}`, tensor.sizes.join(", "), (text, field) =>
      context.take(() => resizing(context.graph, value, text), field),
    ),
  ];
  return [element("div", { className: "type" }, fields)];
}

/** An input or an output of the model. */
export function portCard(context: Context, value: number, side: "input" | "output"): HTMLElement {
  const { graph } = context;
  const { name, type } = graph.values[value];
  const edit: Edit = { kind: side === "input" ? "removeValue" : "removeOutput", value };
  const mayGo =
    side === "input"
      ? readersOf(graph, value).length === 0 && !isOutput(graph, value)
      : graph.graphs[0].outputs.length > 1;
  const drop = () => context.take(() => ({ title: `Drop the ${side} ${name}`, edits: [edit], selects: null }));
  const parts = [
    nameField(context, value, `Name of ${side} ${graph.graphs[0][`${side}s`].indexOf(value) + 1}`),
    ...(side === "input" ? inputTypeFields(context, value) : [note(type)]),
    ...scaleFields(context, value),
    buttons(
      button("Add a node after it", () => context.addAfter(value)),
      ...(mayGo ? [button(`Drop the ${side}`, drop)] : []),
    ),
  ];
  return keyed(
    `${side} ${value}`,
    element("div", { className: "card", role: "group", ariaLabel: `The ${side} ${name}` }, parts),
  );
}
