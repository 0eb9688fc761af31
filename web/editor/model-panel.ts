// The model's inputs and outputs: all of them while nothing is selected, or the one that is.

import type { Edit } from "netlathe";

import { buttons, type Context, mostRows, nameField, note, portCard, row, section } from "./fields";
import { button, type Child, element } from "./shared/dom";
import { isWeight, present } from "./shared/values";
import { freshName } from "./steps";

export function modelPanel(context: Context): Child[] {
  const { graph } = context;
  const [{ inputs, outputs }] = graph.graphs;
  const cards = (side: "input" | "output", values: number[]) =>
    values.slice(0, mostRows).map((value) => portCard(context, value, side));
  const edits: Edit[] = [{ kind: "setInput", value: freshName(graph, "input"), type: "f32[1]" }];
  const adding = button("Add an input", () => context.take(() => ({ title: "Add an input", edits })));
  const opsets = Object.entries(graph.opsets).map(([domain, version]) => `${domain || "ONNX"} ${version}`);
  return [
    element("h2", {}, ["The model"]),
    note(`Select a node to edit it.${opsets.length > 0 ? ` Opsets: ${opsets.join(", ")}.` : ""}`),
    ...section("Inputs", [
      ...cards(
        "input",
        inputs.filter((value) => !isWeight(graph, value)),
      ),
      buttons(adding),
    ]),
    ...section("Outputs", cards("output", present(outputs))),
  ];
}

export function portPanel(context: Context, value: number): Child[] {
  const { graphs, values } = context.graph;
  const side = (["input", "output"] as const).find((each) => graphs[0][`${each}s`].includes(value));
  if (side) return [element("h2", {}, [side === "input" ? "Input" : "Output"]), portCard(context, value, side)];
  return [
    element("h2", {}, ["Value of a subgraph"]),
    row("Name", nameField(context, value, "Name of the value"), note(values[value].type)),
  ];
}
