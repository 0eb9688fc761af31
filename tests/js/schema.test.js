import assert from "node:assert/strict";
import { test } from "node:test";

import { Builder, ByteBuffer } from "flatbuffers";
import { optimize } from "netlathe";
import * as nlg from "netlathe/schema";

import { bytesOf } from "./support.js";

const make = (Type, fields) => Object.assign(new Type(), fields);
const node = (op, inputs, output) => make(nlg.NodeT, { op, inputs, outputs: [output] });

function constant(name, elements) {
  const data = [...new Uint8Array(Float32Array.from(elements).buffer)];
  return make(nlg.ConstantT, { name, tensor: make(nlg.TensorT, { dims: [BigInt(elements.length)], data }) });
}

test("a graph built with flatbuffers is optimized and read back", async () => {
  const shape = [make(nlg.DimT, { name: "n" }), make(nlg.DimT, { size: 2n })];
  const graph = make(nlg.GraphT, {
    inputs: [make(nlg.ValueT, { name: "x", type: make(nlg.TypeT, { shape }) })],
    outputs: [make(nlg.ValueT, { name: "y" })],
    constants: [constant("a", [1, 2]), constant("b", [10, 20])],
    nodes: [node("Add", ["a", "b"], "sum"), node("Identity", ["x"], "same"), node("Mul", ["same", "sum"], "y")],
  });
  const builder = new Builder();
  nlg.Model.finishModelBuffer(builder, make(nlg.ModelT, { graph }).pack(builder));

  const { files } = await optimize(builder.asUint8Array());

  assert.equal(files[0].name, "model.nlg");
  const result = nlg.Model.getRootAsModel(new ByteBuffer(await bytesOf(files[0].stream()))).unpack().graph;
  assert.deepEqual([result.nodes.length, result.constants.length], [1, 1]);
  const [{ op, inputs, outputs }] = result.nodes;
  const [{ name, tensor }] = result.constants;
  assert.deepEqual({ op, inputs, outputs }, { op: "Mul", inputs: ["x", name], outputs: ["y"] });
  assert.deepEqual(new Float32Array(Uint8Array.from(tensor.data).buffer), Float32Array.of(11, 22));
});
