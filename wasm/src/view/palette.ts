const light = {
  background: "#fbfaf8",
  box: "#ffffff",
  border: "#c9c5bd",
  text: "#1f2328",
  faint: "#62666d",
  wire: "#9a9ca1",
  selected: "#0b62d6",
  highlight: "#f5b301",
  layer: "#cfe2ff",
  activation: "#ffd9cf",
  normalization: "#d3efd5",
  arithmetic: "#f6e7b9",
  movement: "#e9e6e0",
  other: "#e6dcf7",
};

export type Palette = typeof light;

const dark: Palette = {
  background: "#15171b",
  box: "#20242a",
  border: "#464c56",
  text: "#eceef1",
  faint: "#a3a9b3",
  wire: "#6c737e",
  selected: "#6cb2ff",
  highlight: "#e0a400",
  layer: "#234a7d",
  activation: "#7a3626",
  normalization: "#25573a",
  arithmetic: "#5e4e1c",
  movement: "#363b44",
  other: "#4c3a75",
};

export const palettes = { light, dark };

/** The first that matches counts, in any case, so that each dialect's spelling is covered. */
const families: [keyof Palette, RegExp][] = [
  ["layer", /conv|gemm|matmul|fully|attention|lstm|gru|rnn|einsum/i],
  ["normalization", /norm|pool|reduce|mean/i],
  ["activation", /elu|sigmoid|logistic|tanh|softmax|clip|swish|erf/i],
  ["arithmetic", /^(add|sub|mul|div|pow|sqrt|neg|exp|log|min|max|sum|mod|abs|where|equal|less|greater|not|and|or)$/i],
  ["movement", /shape|squeeze|transpose|concat|slice|split|gather|scatter|cast|flatten|expand|pad|tile|pack|identity/i],
];

export function familyOf(operator: string): keyof Palette {
  return families.find(([, pattern]) => pattern.test(operator))?.[0] ?? "other";
}
