/** A model as plain data. The id of a graph, node or value is its index here, and holds until the model changes. */
export interface Snapshot {
  /** Why the model cannot run. Its types are then not inferred. */
  fault?: string;
  /** The main graph comes first. */
  graphs: Graph[];
  nodes: GraphNode[];
  values: GraphValue[];
  /** Of the nodes' operators, as far as they are known. */
  operators: Record<string, OperatorForm>;
  /** Versions by domain, where "" is ONNX's own. TFLite has none. */
  opsets: Record<string, number>;
  /** Whose operators the nodes have. */
  dialect: "onnx" | "tflite";
}

/** What an operator takes and gives, in the model's opsets. */
export interface OperatorForm {
  inputs: Parameter[];
  outputs: Parameter[];
  attributes: {
    name: string;
    kind: Attribute["kind"];
    required?: true;
    /** As text, with commas between the items of a list. */
    default?: string;
    choices?: string[];
    /** An edit may give it as a name, such as "f16". */
    isElementType?: true;
  }[];
}

export interface Parameter {
  /** Empty if the specification gives none. */
  name: string;
  optional?: true;
  /** It stands for none or more. */
  repeats?: true;
}

export interface Graph {
  name: string;
  /** The node that holds it, for a subgraph. */
  owner?: number;
  /** For the body of a function: the `operator` of the nodes that call it. */
  function?: string;
  inputs: number[];
  outputs: (number | null)[];
}

export interface GraphNode {
  name: string;
  /** "Conv", or "com.microsoft.Attention" outside the standard domain. */
  operator: string;
  graph: number;
  /** An omitted operand or result is null. */
  inputs: (number | null)[];
  outputs: (number | null)[];
  attributes: Attribute[];
}

/** Infinities, NaN and integers beyond 2^53 are text. */
export type Scalar = number | string;

/** A tensor is given by its type, and a graph by its id. */
export type Attribute = { name: string } & (
  | { kind: "int"; value: Scalar; /** Such as "f16", if it stands for one. */ elementType?: string }
  | { kind: "float"; value: Scalar }
  | { kind: "ints" | "floats"; value: Scalar[] }
  | { kind: "string"; value: string }
  | { kind: "tensor"; value: string; count?: number; /** The first 1,024 of `count`. */ elements?: Scalar[] }
  | { kind: "strings" | "tensors"; value: string[] }
  | { kind: "graphs"; value: number[] }
  | { kind: "other"; value?: undefined }
);

export interface GraphValue {
  name: string;
  kind: "input" | "constant" | "result" | "undefined";
  /** Such as "f32[batch,3,floor(height/2)]". */
  type: string;
  producer?: number;
  /** Of a weight: a constant, the default of an input, or the result of a Constant node. */
  bytes?: number;
  /** Of a weight with at most 16. An f32 is the shortest number that rounds to it. */
  elements?: Scalar[];
  /** If it has at most 16 scales. */
  quantization?: Quantization;
  /** If it has more: the first 256 of `count`. */
  manyScales?: Quantization & { count: number };
}

/** Of a value of a TFLite model. Several scales are for the slices along `axis`. */
export interface Quantization {
  scales: readonly number[];
  zeroPoints: readonly number[];
  axis?: number;
}

/** What an optimization did, by the ids of the snapshots before and after it. */
export interface Changes {
  /** `before` has the nodes that a rule replaced or removed, and `after` those that it had a part in making. */
  rules: { rule: string; count: number; before: number[]; after: number[] }[];
  /** For each node after: the node before that it is, or was first made from. */
  origins: (number | null)[];
}

export interface Weight {
  /** Of the elements, such as "f32". */
  type: string;
  shape: number[];
  /** Row-major, packed and little-endian. */
  bytes: Uint8Array<ArrayBuffer>;
  quantization?: Quantization;
}

export interface WeightStatistics {
  count: number;
  zeros: number;
  nonFinite: number;
  /** The first 1,024. */
  elements: Scalar[];
  /** Absent if no element is finite. The bins of the histogram divide the range evenly. */
  finite?: { min: number; max: number; mean: number; deviation: number; histogram: number[] };
}

/** An id from the present snapshot, or a name. A node also goes by the names of its results. */
export type Reference = number | string;

export type NewTensor = { type: string; shape: readonly number[] } & (
  { bytes: ArrayBufferView } | { elements: readonly (number | bigint | boolean)[] }
);

type Literal = Scalar | bigint | readonly (Scalar | bigint)[];

/** It takes the kind that the operator's signature gives it. For an unknown operator, `kind` tells 1.0 from 1. */
export type NewAttribute =
  Literal | NewTensor | { kind: "int" | "float" | "string" | "ints" | "floats" | "strings"; value: Literal };

export type Edit =
  | { kind: "renameNode"; node: Reference; name: string }
  | { kind: "renameValue"; value: Reference; name: string }
  | {
      kind: "addNode";
      operator: string;
      inputs: readonly (Reference | null)[];
      outputs: readonly (string | null)[];
      name?: string;
      attributes?: Record<string, NewAttribute>;
      graph?: number;
    }
  | { kind: "removeNode"; node: Reference; bypass?: boolean }
  | { kind: "setOperand"; node: Reference; index: number; value: Reference | null }
  | { kind: "replaceUses"; value: Reference; with: Reference; outputs?: boolean }
  | { kind: "setAttribute"; node: Reference; name: string; value: NewAttribute | null }
  | { kind: "setWeight"; value: Reference; tensor: NewTensor }
  | { kind: "setInput"; value: Reference; type: string }
  | { kind: "setType"; value: Reference; type?: string; quantization?: Quantization | null }
  | { kind: "removeValue"; value: Reference }
  | { kind: "addOutput"; value: Reference; type?: string }
  | { kind: "removeOutput"; value: Reference }
  | { kind: "importOpset"; domain: string; version: number }
  | { kind: "extract"; inputs?: readonly Reference[]; outputs?: readonly Reference[] };
