// Loads the user's rules, and lets ../rules.cpp call them.

import type { Core } from "./core.mjs";
import { NetlatheError, UsageError } from "./errors.js";
import { platform } from "./platform.js";
import { RuleCall } from "./rule-call.js";
import type { Rule } from "./rule-types.js";

/** `where` names it in a message. */
function checked(rule: unknown, where: string): Rule {
  const { name, operator, opsets = {}, rewrite } = Object(rule) as Partial<Rule>;
  if (typeof name !== "string" || !/^[\w.-]+$/.test(name)) {
    throw new UsageError(`${where} is not a rule: that has a name of letters, digits, '-', '_' and '.'`);
  }
  const operators: unknown[] = [operator].flat();
  if (operators.length === 0 || !operators.every((each) => typeof each === "string" && each)) {
    throw new UsageError(`the rule '${name}' needs an operator to start from, or an array of them`);
  }
  if (!Object.values(Object(opsets) as object).every((version) => Number.isSafeInteger(version) && version > 0)) {
    throw new UsageError(`the opsets of the rule '${name}' take a version for each domain, as in { "my.domain": 1 }`);
  }
  if (typeof rewrite !== "function") throw new UsageError(`the rule '${name}' needs a function 'rewrite'`);
  return rule as Rule;
}

async function importRules(address: string | URL): Promise<Rule[]> {
  let module: { default?: unknown };
  try {
    const { href } = typeof address === "string" ? platform.resolve(address) : address;
    module = (await import(/* @vite-ignore */ /* webpackIgnore: true */ href)) as typeof module;
  } catch (cause) {
    const [reason] = String(cause instanceof Error ? cause.message : cause).split("\n");
    throw new NetlatheError(`cannot import the rules of ${String(address)}: ${reason}`, { cause });
  }
  return [module.default].flat().map((rule) => checked(rule, `the default export of ${String(address)}`));
}

export class RuleSet {
  readonly json: string;
  /** What a rule threw, to be the cause of the error that names it. */
  thrown: unknown;
  readonly #core: Core;
  readonly #rules: Rule[];

  /** Undefined if there are none. */
  static async load(core: Core, sources: unknown = []): Promise<RuleSet | undefined> {
    if (!Array.isArray(sources)) throw new UsageError("the option 'rules' takes an array of rules and module URLs");
    const rules: Rule[] = [];
    for (const [index, source] of sources.entries()) {
      if (typeof source === "string" || source instanceof URL) rules.push(...(await importRules(source)));
      else rules.push(checked(source, `entry ${index + 1} of 'rules'`));
    }
    return rules.length > 0 ? new RuleSet(core, rules) : undefined;
  }

  private constructor(core: Core, rules: Rule[]) {
    this.#core = core;
    this.#rules = rules;
    this.json = JSON.stringify(
      rules.map(({ name, operator, opsets, exact, grows }) => ({
        name,
        operators: [operator].flat(),
        opsets: { ...opsets },
        exact: Boolean(exact),
        grows: Boolean(grows),
      })),
    );
  }

  call(rule: number, node: number, address: number): string {
    try {
      return JSON.stringify(new RuleCall(this.#core, address).run(this.#rules[rule], node));
    } catch (error) {
      this.thrown = error;
      throw error;
    }
  }
}
