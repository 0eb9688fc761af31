// A model editor on the package's public API alone. It works on the page's own thread, which suits small models.

import "netlathe/view";

import { type Edit, type Model, open, type Snapshot } from "netlathe";
import type { GraphView } from "netlathe/view";

import rules from "./rules";

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const view = byId<GraphView>("graph");
let model: Model | undefined;
let graph: Snapshot | undefined;

/** Draws the model after `change`, or shows why that was refused. */
async function attempt(change: () => Promise<unknown> | undefined): Promise<void> {
  try {
    await change();
    byId("error").textContent = "";
    await view.show((graph = model?.graph()));
    const changes = model?.changes()?.rules.map(({ rule, count }) => `${rule} (${count})`) ?? [];
    const after = changes.length > 0 ? `, after ${changes.join(", ")}` : "";
    byId("status").textContent = graph ? `${graph.nodes.length} nodes${after}.` : "";
  } catch (error) {
    byId("error").textContent = (error as Error).message;
  }
}

/** `edits` gets the ids of the selected node and of its first result. */
function onSelected(id: string, edits: (node: number, result: number, graph: Snapshot) => Edit[]): void {
  byId(id).onclick = () => {
    const node = view.selected;
    const wanted = node === undefined || !graph ? [] : edits(node, graph.nodes[node].outputs[0] ?? -1, graph);
    if (wanted.length > 0) void attempt(() => model?.edit(wanted));
  };
}

onSelected("remove", (node) => [{ kind: "removeNode", node, bypass: true }]);
onSelected("output", (_, value) => [{ kind: "addOutput", value }]);
onSelected("rename", (node, _, { nodes }) => {
  const name = prompt("The node's new name", nodes[node].name);
  return name === null ? [] : [{ kind: "renameNode", node, name }];
});
onSelected("append", (node, value, { nodes, values }) => {
  const operator = prompt("An operator with one operand", "Relu");
  if (!operator) return [];
  const result = `${values[value].name}/${operator}`;
  return [
    { kind: "addNode", operator, inputs: [value], outputs: [result], graph: nodes[node].graph },
    { kind: "replaceUses", value, with: result },
  ];
});

const picker = byId<HTMLInputElement>("open");
picker.onchange = () => attempt(async () => (model = await open(picker.files ?? [])));
view.weightStatistics = (value) => (model as Model).weightStatistics(value);
byId("optimize").onclick = () => attempt(() => model?.optimize({ rules }));
byId("undo").onclick = () => attempt(() => model?.undo());
byId("save").onclick = () =>
  attempt(async () => {
    for (const file of (await model?.save()) ?? []) {
      const href = URL.createObjectURL(await file.blob());
      Object.assign(document.createElement("a"), { href, download: file.name }).click();
    }
  });
