"""In place of `onnxsim.simplify`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._errors import UsageError, VerificationError
from ._model import FilePath, Model, ModelSource
from ._peers import check_samples, passes_of, refuse, required_inputs, skipped_passes

if TYPE_CHECKING:
    import onnx

Shapes = Mapping[str, Sequence[int]] | Mapping[None, Sequence[int]]

#: These choose how onnxsim goes about its work, or ask for what is always done.
WITHOUT_EFFECT = {
    *("inline_functions", "import_custom_schemas", "input_fill", "providers", "gemm_fusion_backend"),
    "gradient_precision",
}
#: These are taken only while they ask for nothing.
UNSUPPORTED = {
    *("extra_optimizers", "custom_rewriter", "function_rewrite_rules", "range_opt", "certify", "check_hazards"),
    *("check_gradients", "profile", "ort_profile", "merge_ort_profile"),
}


def by_name(shapes: Shapes | None, model: Model) -> dict[str, Sequence[int]]:
    """The key None stands for the only input."""
    named = {name: sizes for name, sizes in (shapes or {}).items() if name is not None}
    for sizes in (sizes for name, sizes in (shapes or {}).items() if name is None):
        names = list(required_inputs(model))
        if len(names) != 1:
            raise UsageError(f"the model has {len(names)} inputs, so each shape needs the name of its input")
        named[names[0]] = sizes
    return named


def byte_count(text: str) -> float:
    match = re.fullmatch(r"([\d.]+)\s*([KMGT]?)B", text.strip().upper())
    if not match:
        raise UsageError(f"external_data_threshold: {text!r} is not a size such as '100MB'")
    return float(match[1]) * float(1024 ** " KMGT".index(match[2] or " "))


def simplify(
    model: ModelSource,
    check_n: int = 0,
    perform_optimization: bool = True,
    skip_fuse_bn: bool = False,
    overwrite_input_shapes: Shapes | None = None,
    test_input_shapes: Shapes | None = None,
    skipped_optimizers: Sequence[str] | None = None,
    skip_constant_folding: bool = False,
    skip_shape_inference: bool = False,
    input_data: Mapping[str, Any] | None = None,
    dynamic_input_shape: bool = False,
    custom_lib: str | None = None,
    include_subgraph: bool = False,
    unused_output: Sequence[str] | None = None,
    tensor_size_threshold: str = "1.5GB",
    mutable_initializer: bool = False,
    *,
    initializers_as_constants: bool = True,
    input_shapes: Shapes | None = None,
    target_opset_version: int | Literal["latest"] | None = None,
    check_rtol: float | None = None,
    check_atol: float | None = None,
    output_path: FilePath | None = None,
    external_data_threshold: str = "100MB",
    **others: Any,
) -> tuple[onnx.ModelProto, bool]:
    """Takes the arguments of `onnxsim.simplify`. Returns a new model, and False if `check_n` found a difference."""
    for name, value in others.items():
        if name not in WITHOUT_EFFECT and (name not in UNSUPPORTED or value not in (None, False, [], ())):
            raise refuse("simplify", name)
    if not initializers_as_constants:
        raise refuse("simplify", "initializers_as_constants", "make those weights inputs, and pass mutable_initializer")
    if custom_lib and check_n:
        raise refuse("simplify", "custom_lib", "the check loads no library of operators")
    if target_opset_version == "latest":
        import onnx

        target_opset_version = onnx.defs.onnx_opset_version()

    skip = skipped_passes("simplify", "skipped_optimizers", skipped_optimizers)
    for flag, is_set in (
        ("--skip-fuse-bn", skip_fuse_bn),
        ("--skip-constant-folding", skip_constant_folding),
        ("--skip-shape-inference", skip_shape_inference),
    ):
        skip += passes_of(flag) if is_set else []

    with Model(model) as subject:
        fixed = by_name(input_shapes or overwrite_input_shapes, subject)
        options: dict[str, Any] = {
            "input_shape": {name: [size if size > 0 else None for size in sizes] for name, sizes in fixed.items()},
            "unused_output": unused_output,
            "freeze_initializers": not mutable_initializer,
            "opset": target_opset_version,
            "passes": None if perform_optimization else passes_of("--skip-optimization"),
            "skip": skip,
        }
        checks: dict[str, Any] = {}
        if check_n:
            tested = by_name(test_input_shapes, subject)
            sizes = options["input_shape"] | tested if tested or input_data else {}
            checks["verify"], checks["inputs_from"] = True, check_samples(subject, sizes, input_data or {}, check_n)
            checks["tolerance"] = max((each for each in (check_rtol, check_atol) if each is not None), default=None)
        agrees = True
        try:
            subject.optimize(**options, **checks)
        except VerificationError as error:
            print(error.verification)
            subject.optimize(**options)
            agrees = False
        if output_path is None:
            return subject.to_proto(), agrees
        is_large = subject.summary().weight_bytes > byte_count(external_data_threshold)
        subject.save(output_path, save_as_external_data=is_large)

    import onnx

    return onnx.load(output_path, load_external_data=bool(check_n)), agrees
