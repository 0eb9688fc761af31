import type { NewAttribute, NewTensor, Quantization, Scalar, Weight } from "./graph-types.js";

/** A rewrite rule of your own. It runs beside the built-in ones, and its patches get the same checks. */
export interface Rule {
  /** For the report, the list of changes, `passes` and `skip`. */
  name: string;
  /** What the last node of its pattern is, such as "Mul" or "com.microsoft.Gelu". */
  operator: string | readonly string[];
  /** The versions of your own domains whose operators it makes. The model imports each once the rule has used it. */
  opsets?: Readonly<Record<string, number>>;
  /** It changes no bit of any result, so it also runs under the option `exact`. */
  exact?: boolean;
  /** It may leave more nodes, or more stored data, than it found. */
  grows?: boolean;
  /** Gives what replaces the node's result, or an array for several results. Nothing leaves the node as it is. */
  rewrite(node: RuleNode, patch: Patch): RuleValue | readonly (RuleValue | undefined)[] | undefined | null | false;
}

/** Nodes and values hold for one call of `rewrite`, during which `===` tells whether two are the same. */
export interface RuleNode {
  readonly name: string;
  readonly operator: string;
  /** An omitted operand or result is undefined. */
  readonly inputs: readonly (RuleValue | undefined)[];
  readonly outputs: readonly (RuleValue | undefined)[];
  /** Those that the node has, without defaults. A tensor is given by its type. */
  readonly attributes: Readonly<Record<string, Scalar | readonly Scalar[] | undefined>>;
}

/** What is not known is undefined. */
export interface RuleValue {
  readonly name: string;
  /** Of the elements, such as "f32". */
  readonly type: string | undefined;
  /** An open size is an expression, such as "2*batch". Equal expressions are equal sizes. */
  readonly shape: readonly (number | string)[] | undefined;
  /** If it has at most 16 scales. */
  readonly quantization: Quantization | undefined;
  /** Undefined for an input, a constant, and the result of a node that must stay as it is. */
  readonly producer: RuleNode | undefined;
  /** How many operands and outputs of the graph it is. */
  readonly uses: number;
  /** Of a constant with at most 16. */
  readonly elements: readonly Scalar[] | undefined;
  /** A copy of a constant of any size. */
  weight(): Weight | undefined;
}

/** Drafts new nodes and constants. The graph gets those that the rule's answer needs, if they pass the checks. */
export interface Patch {
  /** Gives the node's result, whose type is inferred at once. */
  node(operator: string, inputs: readonly (RuleValue | undefined)[], attributes?: NewAttributes): RuleValue;
  node(
    operator: string,
    inputs: readonly (RuleValue | undefined)[],
    attributes: NewAttributes,
    results: number,
  ): RuleValue[];
  constant(tensor: NewTensor): RuleValue;
}

/** One that is undefined is left out. */
type NewAttributes = Readonly<Record<string, NewAttribute | undefined>>;
