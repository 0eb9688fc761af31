// The choice of precision, and the sample inputs that guide it.

import { button, byId, type Child, element } from "../dom";
import { checkbox, labelled } from "./controls";
import type { Settings } from "./settings";

const precisions = {
  float32: "The numbers stay as they are.",
  float16: "Half the size, and faster on a GPU.",
  int8: "About a quarter of the size. Each layer gets the scheme that suits it.",
  int4: "The smallest, for large products such as those of language models.",
};

function chosenPrecision(settings: Settings): keyof typeof precisions {
  const mode = settings.text("quantize");
  if (mode) return mode.startsWith("int4") ? "int4" : "int8";
  return ["fp16", "fp16-io", "fp16-weights"].some((key) => settings.texts(key)) ? "float16" : "float32";
}

function sampleZone(settings: Settings): HTMLElement {
  const { samples } = settings;
  const choose = button("Choose samples", () => byId("sample-files").click());
  const text =
    samples.length > 0
      ? samples.map(({ name }) => name).join(", ")
      : "Drop real inputs, as .npz or .npy, to calibrate and verify on.";
  const clear = samples.length > 0 ? [button("Clear", () => settings.setSamples([]), "Clear the samples")] : [];
  return element("div", { id: "samples" }, [
    element("small", {}, [text]),
    element("div", { className: "row" }, [choose, ...clear]),
  ]);
}

export function precisionControl(settings: Settings): Child[] {
  const chosen = chosenPrecision(settings);
  const radios = Object.keys(precisions).flatMap((name) => {
    const quantize = name.startsWith("int") && name;
    if (quantize && !settings.has("quantize")) return [];
    const others = {
      "fp16-io": false,
      "fp16-weights": false,
      ...(!quantize && { "max-error": false }),
      ...(name !== "float32" && { exact: false }),
    };
    const onchange = () => settings.set({ ...others, fp16: name === "float16", quantize });
    return element("label", {}, [
      element("input", { type: "radio", name: "precision", checked: name === chosen, onchange }),
      name,
    ]);
  });
  const isStatic = settings.text("quantize") === "int8-static";
  const box = checkbox(isStatic, (isOn) => settings.set({ quantize: isOn ? "int8-static" : "int8" }));
  const calibrates = chosen === "int8" && (isStatic || settings.samples.length > 0);
  return [
    element("fieldset", { id: "precision" }, [
      element("legend", {}, ["Precision"]),
      element("div", { className: "segments" }, radios),
      element("small", {}, [precisions[chosen]]),
    ]),
    sampleZone(settings),
    ...(calibrates
      ? [labelled("static", "Fix the ranges of activations", "From the samples: the fastest for convolutions", box)]
      : []),
  ];
}
