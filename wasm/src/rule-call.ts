// One call of a user's rule. ../../src/api/user_rules.cpp answers its requests.

import type { Core } from "./core.mjs";
import { UsageError } from "./errors.js";
import type { Attribute } from "./graph-types.js";
import { unwrap } from "./host.js";
import type { Patch, Rule, RuleNode, RuleValue } from "./rule-types.js";
import { encodeWithTensors } from "./tensors.js";

type Ids = (number | null)[];

interface NodeFacts {
  name: string;
  operator: string;
  inputs: Ids;
  outputs: Ids;
  attributes: Attribute[];
}

type ValueFacts = Omit<RuleValue, "producer" | "weight"> & { producer?: number; isConstant?: true };

const mostResults = 2 ** 16;

function describe(thing: unknown): string {
  if (thing instanceof Promise) return "a promise";
  if (Array.isArray(thing)) return "an array";
  if (typeof thing === "string") return JSON.stringify(thing.slice(0, 40));
  return typeof thing === "number" || typeof thing === "boolean" ? String(thing) : "another object";
}

export class RuleCall {
  readonly #core: Core;
  /** Undefined once the rule has returned. */
  #address: number | undefined;
  readonly #nodes = new Map<number, RuleNode>();
  readonly #values = new Map<number, RuleValue>();
  readonly #ids = new Map<unknown, number>();
  /** The results of the node that the rule starts from. */
  #replaced: RuleNode["outputs"] = [];

  constructor(core: Core, address: number) {
    this.#core = core;
    this.#address = address;
  }

  /** What replaces each result of the node; none if the rule declines. */
  run(rule: Rule, start: number): Ids {
    try {
      const node = this.#node(start);
      this.#replaced = node.outputs;
      const answer: unknown = rule.rewrite(node, this.#patch());
      // It is refused below, and its own failure would then end the process.
      if (answer instanceof Promise) answer.catch(() => undefined);
      if (answer === undefined || answer === null || answer === false) return [];
      const values: unknown[] = Array.isArray(answer) ? answer : [answer];
      const count = node.outputs.length;
      if (values.length > count) throw new UsageError(`it returned ${values.length} values for ${count}`);
      return node.outputs.map((result, index) =>
        result && values[index] === result ? (this.#ids.get(result) ?? null) : this.#id(values[index], "it returned"),
      );
    } finally {
      this.#address = undefined;
    }
  }

  #patch(): Patch {
    const node = (operator: unknown, inputs: unknown, attributes: unknown = {}, results?: number) => {
      const isRecord = typeof attributes === "object" && attributes !== null && !Array.isArray(attributes);
      const outputs = results ?? 1;
      const isCount = Number.isInteger(outputs) && outputs >= 1 && outputs <= mostResults;
      if (typeof operator !== "string" || !Array.isArray(inputs) || !isRecord || !isCount) {
        throw new UsageError("patch.node takes an operator, an array of operands, attributes and a count of results");
      }
      const ids = Array.from(inputs, (input) => this.#id(input, `an operand of ${operator} is`));
      const made = this.#ask<number[]>({ operator, inputs: ids, attributes, outputs }).map((id) => this.#value(id));
      return results === undefined ? made[0] : made;
    };
    return {
      node: node as Patch["node"],
      constant: (tensor) => this.#value(this.#ask<number>({ tensor: tensor ?? null })),
    };
  }

  #id(value: unknown, role: string): number | null {
    if (value === undefined || value === null) return null;
    const id = this.#ids.get(value);
    if (id === undefined) throw new UsageError(`${role} ${describe(value)}, and not a value of this call`);
    if (this.#replaced.includes(value as RuleValue)) throw new UsageError(`${role} a result that is being replaced`);
    return id;
  }

  #liveAddress(): number {
    if (this.#address === undefined) throw new UsageError("a node, value or patch holds for one call of a rule");
    return this.#address;
  }

  #ask<T>(request: object): T {
    const { json, buffers } = encodeWithTensors(request);
    return JSON.parse(unwrap(this.#core.answerRule(this.#liveAddress(), json, buffers))) as T;
  }

  #node(id: number): RuleNode {
    let node = this.#nodes.get(id);
    if (node) return node;
    const facts = this.#ask<NodeFacts>({ node: id });
    const values = (ids: Ids) => Object.freeze(ids.map((each) => (each === null ? undefined : this.#value(each))));
    node = Object.freeze({
      ...facts,
      inputs: values(facts.inputs),
      outputs: values(facts.outputs),
      attributes: Object.fromEntries(facts.attributes.map(({ name, value }) => [name, value])),
    });
    this.#nodes.set(id, node);
    return node;
  }

  #value(id: number): RuleValue {
    let value = this.#values.get(id);
    if (value) return value;
    const { producer, isConstant, ...facts } = this.#ask<ValueFacts>({ value: id });
    const readProducer = () => (producer === undefined ? undefined : this.#node(producer));
    value = Object.freeze({
      ...facts,
      get producer() {
        return readProducer();
      },
      weight: () => isConstant && unwrap(this.#core.weightForRule(this.#liveAddress(), id)),
    });
    this.#values.set(id, value);
    this.#ids.set(value, id);
    return value;
  }
}
