// The editor's own rewrite rules, which run beside the built-in ones.

import type { Rule, RuleValue } from "netlathe";

/** The operands of the node that makes `value`, if that has this operator. */
function operandsOf(value: RuleValue | undefined, operator: string) {
  return value?.producer?.operator === operator ? value.producer.inputs : [];
}

const isOne = (value: RuleValue | undefined) => value?.shape?.length === 0 && value.elements?.[0] === 1;

/** x / (1 + |x|) is Softsign(x). */
const softsign: Rule = {
  name: "example-softsign",
  operator: "Div",
  rewrite({ inputs: [x, divisor] }, patch) {
    const terms = operandsOf(divisor, "Add");
    const matches = x?.type === "f32" && terms.some(isOne) && terms.some((term) => operandsOf(term, "Abs")[0] === x);
    return matches && patch.node("Softsign", [x]);
  },
};

export default [softsign];
