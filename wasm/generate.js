// Writes src/options.ts, the types of the options, from the table in the core that has just been built.

import { readFileSync, writeFileSync } from "node:fs";

import createCore from "../build/wasm/wasm/core.mjs";

const typeNames = {
  optimize: "OptimizeOptions",
  convert: "StorageOptions",
  inspect: "InspectOptions",
  plan: "PlanOptions",
  verify: "VerifyOptions",
  merge: "MergeOptions",
};

function typeOf({ kind, choices }) {
  const word = choices.length > 0 ? choices.map((choice) => `"${choice}"`).join(" | ") : "string";
  return {
    switch: "boolean",
    count: "number",
    number: "number",
    word,
    names: `readonly (${word})[]`,
    files: "readonly string[]",
    assignments: "Record<string, Item | readonly Item[]> | string",
    pairs: "Record<string, string | number | null>",
  }[kind];
}

function membersOf(option) {
  const help = option.isOn ? `False: ${option.help}` : option.help;
  const off = option.offName && `  /** Turns \`${option.name}\` off. */\n  ${option.offName}?: boolean;\n`;
  return `  /** ${help}. */\n  ${option.name}?: ${typeOf(option)};\n${off}`;
}

const compiled = new WebAssembly.Module(readFileSync(new URL("../build/wasm/wasm/core.wasm", import.meta.url)));
const core = await createCore({
  instantiateWasm: (imports, done) => done(new WebAssembly.Instance(compiled, imports)),
});
const options = JSON.parse(core.describeOptions());
const interfaces = Object.entries(typeNames).map(([command, name]) => {
  const members = options.filter(({ commands }) => commands.includes(command)).map(membersOf);
  return `/** The options of \`netlathe ${command}\`. */\nexport interface ${name} {\n${members.join("")}}\n`;
});
const item = "/** A size or an element. A string names a size, and null leaves it as it is. */";
writeFileSync(
  new URL("src/options.ts", import.meta.url),
  [`${item}\ntype Item = number | bigint | boolean | string | null;\n`, ...interfaces].join("\n"),
);
