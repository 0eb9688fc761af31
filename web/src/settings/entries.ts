// Settings such as "x:1,3 y:2" have an entry for each input or output, which a control of its own shows and changes.

export interface Entries {
  /** The text of each, without its name. */
  byName: Map<string, string>;
  /** What belongs to no known name. It stays, and the optimizer says what is wrong with it. */
  rest: string;
}

const tidy = (text: string) => text.replace(/^[\s,;{'"]+|[\s,;}'"]+$/g, "");

/** Knowing the names finds them in every spelling that the command takes. A bare list is that of the only name. */
export function splitEntries(text: string, names: string[]): Entries {
  const escaped = [...names].sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, "\\$&"));
  const start = new RegExp(`(?<=^|[\\s,;{'"])(${escaped.join("|") || "$."})['"]?\\s*(?:[:=]|(?=[[(]))`);
  const [rest, ...parts] = text.split(start).map((part, at) => (at % 2 ? part : tidy(part)));
  const byName = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) byName.set(parts[at], parts[at + 1]);
  if (rest && byName.size === 0 && names.length === 1 && !/[:=]/.test(rest))
    return { byName: byName.set(names[0], rest), rest: "" };
  return { byName, rest };
}

export function joinEntries({ byName, rest }: Entries): string {
  return [rest, ...[...byName].map(([name, text]) => `${name}:${text}`)].join(" ").trim();
}

/** "old=new" gives both sides. */
export function splitPair(text: string): [string, string] {
  const [key, ...rest] = text.split("=");
  return [key.trim(), rest.join("=").trim()];
}
