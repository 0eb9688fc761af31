"""In place of `onnxslim.slim`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from ._errors import VerificationError
from ._model import FilePath, Model, ModelSource, for_one_job, inspect
from ._peers import check_samples, passes_of, refuse, skipped_passes

if TYPE_CHECKING:
    import onnx

#: Folding never makes a tensor that would grow the file, and `inspect` does nothing in onnxslim either.
WITHOUT_EFFECT = {"size_threshold", "verbose", "inspect"}


def listed(words: Sequence[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else list(words or [])


def shapes_of(words: Sequence[str] | Mapping[str, Sequence[int]] | None) -> dict[str, Any]:
    """From words such as "x:1,3,224,224"."""
    if isinstance(words, Mapping):
        return dict(words)
    return {name: sizes.split(",") for name, _, sizes in (word.rpartition(":") for word in listed(words))}


def samples_of(words: Sequence[str] | None, model: Model, fixed: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """From words such as "x:1,3,224,224" and "x:sample.npy"."""
    if not words:
        return None
    import numpy

    files = [word.rpartition(":") for word in listed(words) if word.endswith(".npy")]
    sizes = shapes_of([word for word in listed(words) if not word.endswith(".npy")])
    return check_samples(model, {**fixed, **sizes}, {name: numpy.load(path) for name, _, path in files}, 1)


def holds_float16(model: Model) -> bool:
    return any(value.type.startswith("f16") for value in model.graph().values)


@overload
def slim(
    model: ModelSource, output_model: None = None, *, model_check: Literal[False] = False, **options: Any
) -> onnx.ModelProto: ...
@overload
def slim(
    model: ModelSource | list[ModelSource], output_model: FilePath | None = None, **options: Any
) -> onnx.ModelProto | None: ...
def slim(
    model: ModelSource | list[ModelSource],
    output_model: FilePath | None = None,
    *,
    model_check: bool = False,
    input_shapes: Sequence[str] | Mapping[str, Sequence[int]] | None = None,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    no_shape_infer: bool = False,
    no_constant_folding: bool = False,
    skip_optimizations: Sequence[str] | None = None,
    skip_fusion_patterns: Sequence[str] | None = None,
    dtype: str | None = None,
    save_as_external_data: bool = False,
    model_check_inputs: Sequence[str] | None = None,
    **others: Any,
) -> onnx.ModelProto | None:
    """Takes the arguments of `onnxslim.slim`. Returns a new model, or None if it is saved or fails `model_check`."""
    for name, value in others.items():
        if name not in WITHOUT_EFFECT and (name != "dump_to_disk" or value):
            raise refuse("slim", name)
    if isinstance(model, list):
        print(*map(inspect, model), sep="\n\n")
        return None
    if dtype not in (None, "fp16", "fp32", "float16", "float32"):
        raise refuse("slim", "dtype", f"{dtype!r} is neither 'fp16' nor 'fp32'")
    skip = skipped_passes("slim", "skip_optimizations", skip_optimizations)
    skip += skipped_passes("slim", "skip_fusion_patterns", skip_fusion_patterns)
    skip += passes_of("--no-shape-infer") if no_shape_infer else []
    skip += passes_of("--skip-constant-folding") if no_constant_folding else []

    with (Model if model_check_inputs else for_one_job)(model) as subject:
        if dtype in ("fp32", "float32") and holds_float16(subject):
            raise refuse("slim", "dtype", "float16 is not converted to float32")
        options: dict[str, Any] = {
            "input_shape": shapes_of(input_shapes),
            "inputs": listed(inputs),
            "outputs": listed(outputs),
            "freeze_initializers": True,
            "fp16_io": dtype in ("fp16", "float16"),
            "skip": skip,
            "verify": bool(model_check),
        }
        if model_check:
            options["inputs_from"] = samples_of(model_check_inputs, subject, options["input_shape"])
        try:
            subject.optimize(**options)
        except VerificationError as error:
            print(error.verification)
            return None
        if not output_model:
            return subject.to_proto()
        subject.save(output_model, save_as_external_data=bool(save_as_external_data))
        print(subject._report())
        return None
