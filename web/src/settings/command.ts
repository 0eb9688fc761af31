// The job as a command line, and as a call in Python.

import { byId, element } from "../dom";
import { splitPair } from "./entries";
import type { Given } from "./settings";

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function flagsOf({ flag, texts }: Given): string[] {
  return texts.length === 0
    ? [flag]
    : texts.flatMap((text) => (text.startsWith("-") ? `${flag}=${text}` : [flag, text]));
}

export function commandWords(files: string[], given: Given[]): string[] {
  const paths = files.map((name) => (name.startsWith("-") ? `./${name}` : name));
  return ["netlathe", "optimize", ...paths, ...given.flatMap(flagsOf)].map(shellWord);
}

/** A string of JSON is one of Python too. */
const quoted = (text: string) => JSON.stringify(text);

function pythonValue({ kind, texts }: Given): string {
  const [text = ""] = texts;
  if (kind === "switch") return "True";
  if (kind === "pairs") return `{${texts.map((pair) => splitPair(pair).map(quoted).join(": ")).join(", ")}}`;
  if (kind === "names" || kind === "files")
    return `[${text
      .split(",")
      .map((name) => quoted(name.trim()))
      .join(", ")}]`;
  return (kind === "count" || kind === "number") && Number.isFinite(Number(text)) ? String(Number(text)) : quoted(text);
}

function pythonWords(files: string[], given: Given[]): string[] {
  const named = given.map(
    (each) => `${each.name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}=${pythonValue(each)}`,
  );
  const parts = [...files.map(quoted), ...named];
  return ["netlathe.optimize(", ...parts.map((part, at) => `${part}${at < parts.length - 1 ? "," : ")"}`)];
}

function showCode(id: string, words: string[]): void {
  const [code, copy] = [byId(id), byId(`copy-${id}`)];
  // An element for each word keeps a line from breaking after the dashes of a flag.
  code.replaceChildren(
    ...words.flatMap((word, at) => [at === 0 || words[at - 1].endsWith("(") ? "" : " ", element("span", {}, [word])]),
  );
  copy.onblur = () => (copy.textContent = "Copy");
  copy.onclick = () => {
    getSelection()?.selectAllChildren(code);
    // Without permission, or on a page that is not secure, the text is at least selected.
    navigator.clipboard?.writeText(code.textContent).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Selected"),
    );
  };
}

export function showCommands(files: string[], given: Given[]): void {
  showCode("command", commandWords(files, given));
  showCode("python", pythonWords(files, given));
}
