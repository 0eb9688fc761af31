/** Reads "f32[batch,3]". A size that is no number stays text. Any other kind of type gives nothing. */
export function parseTensorType(type: string): { element: string; sizes: (number | string)[] } | undefined {
  const [, element, list] = /^(\w+)\[(.*)\]$/s.exec(type) ?? [];
  if (!element) return undefined;
  return { element, sizes: list ? list.split(",").map((size) => (/^\d+$/.test(size) ? Number(size) : size)) : [] };
}
