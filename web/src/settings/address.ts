// The settings live in the address, after the "#", which a browser never sends: they hold names from the model.

/** The texts of each setting by its flag, without the dashes. As on the command line, a flag may be repeated. */
export type Texts = Map<string, string[]>;

/** A key may also be spelled as the command or a package does: "--input-shape", "inputShape" or "input_shape". */
export function readAddress(): Texts {
  const texts: Texts = new Map();
  for (const [spelled, text] of new URLSearchParams(location.hash.slice(1))) {
    const words = spelled.trim().replace(/([a-z\d])([A-Z])/g, "$1-$2");
    const key = words.toLowerCase().replaceAll("_", "-").replace(/^-+/, "");
    texts.set(key, [...(texts.get(key) ?? []), text.trim()]);
  }
  return texts;
}

export function writeAddress(texts: Texts): void {
  const pairs = [...texts].flatMap(([key, list]) => list.map((text) => [key, text]));
  const hash = String(new URLSearchParams(pairs))
    .replace(/%(2C|2F|3A)/g, decodeURIComponent)
    .replace(/=(&|$)/g, "$1");
  history.replaceState(null, "", location.pathname + location.search + (hash && `#${hash}`));
}

/** Undefined if the text says neither. */
export function readSwitch(text: string): boolean | undefined {
  return /^(|true|1|yes|on)$/i.test(text) ? true : /^(false|0|no|off)$/i.test(text) ? false : undefined;
}
