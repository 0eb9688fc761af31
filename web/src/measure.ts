// What a model costs to run. This runs in the worker.

import type { Inspection, MemoryPlan, Model, Options } from "netlathe";

import { parseTensorType } from "../editor/shared/sizes";
import { reasonOf } from "./format";

export interface Arena extends Pick<
  MemoryPlan,
  "arenaBytes" | "lowerBound" | "bytesWithoutReuse" | "notes" | "buffers"
> {
  peak?: MemoryPlan["steps"][number];
}

/** Each is what was found, or why it could not be. */
export interface Measures {
  /** Sizes that were not given were taken to be 1. */
  hasOpenSizes: boolean;
  inspection: Inspection | string;
  arena: Arena | string;
}

async function resultOrReason<T>(work: () => T | Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    return reasonOf(error);
  }
}

async function planArena(model: Model, inputShape: Options["inputShape"]): Promise<Arena> {
  const plan = await model.plan({ inputShape, strategy: "best-fit" });
  const { arenaBytes, lowerBound, bytesWithoutReuse, notes, buffers, steps } = plan;
  const peak = steps.find(({ alive }) => alive === lowerBound);
  return { arenaBytes, lowerBound, bytesWithoutReuse, notes, buffers, peak };
}

/** Most models leave at least their batch open, and would have no figures unless such sizes were taken to be 1. */
export async function measure(model: Model, given: Options["inputShape"]): Promise<Measures> {
  const asGiven = await resultOrReason(() => model.inspect({ inputShape: given }));
  // The sizes may be for inputs that only the result has.
  if (given && typeof asGiven === "string") return measure(model, undefined);
  const { inputs = [] } = typeof asGiven === "string" ? {} : asGiven;
  const shapes = inputs.flatMap(({ name, type }) => {
    const sizes = parseTensorType(type)?.sizes;
    return sizes?.length ? [{ name, sizes }] : [];
  });
  const isOpen = (size: number | string) => typeof size === "string";
  const hasOpenSizes = shapes.some(({ sizes }) => sizes.some(isOpen));
  const ones = shapes.map(({ name, sizes }) => [name, sizes.map((size) => (isOpen(size) ? 1 : size))] as const);
  const inputShape = hasOpenSizes ? Object.fromEntries(ones) : given;
  return {
    hasOpenSizes,
    inspection: hasOpenSizes ? await resultOrReason(() => model.inspect({ inputShape })) : asGiven,
    arena: await resultOrReason(() => planArena(model, inputShape)),
  };
}
