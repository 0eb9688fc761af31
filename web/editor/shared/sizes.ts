/** Reads "f32[batch,3]". A size that is no number stays text. Any other kind of type gives nothing. */
export function parseTensorType(type: string): { element: string; sizes: (number | string)[] } | undefined {
  const [, element, list] = /^(\w+)\[(.*)\]$/s.exec(type) ?? [];
  if (!element) return undefined;
  // A comma within brackets belongs to a size such as "min(n,4)".
  const sizes = list ? list.split(/,(?![^()]*\))/) : [];
  return { element, sizes: sizes.map((size) => (/^\d+$/.test(size) ? Number(size) : size)) };
}

/** The sizes in "1,3,224,224", "[1, 3, 224, 224]" or "Nx3x224x224", as the command line reads them. */
export function splitSizes(text: string): string[] {
  const items = text.split(/\s[xX*]\s|[\s,;×[\](){}'"]+/).filter((item) => item);
  const isCrossed = items.length === 1 && /[\d?][xX*]./.test(items[0]);
  const sizes = isCrossed ? items[0].split(/(?<=[\d?])[xX*](?=.)|(?<=.)[xX*](?=[\d?])/) : items;
  return sizes.map((size) => (["-1", "*", "None", "null"].includes(size) ? "?" : size));
}

/** Why an item of that list is no size, or nothing. */
export function findSizeFault(sizes: string[]): string | undefined {
  const wrong = sizes.find((size) => /^[\d+.-]/.test(size) && !/^\d+$/.test(size));
  return wrong && `'${wrong}' is not a size: give a whole number, a name or ?`;
}
