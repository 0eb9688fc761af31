export default {
  name: "served",
  operator: "Sin",
  rewrite: (node, patch) => patch.node("Cos", node.inputs),
};
