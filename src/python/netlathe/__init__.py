"""Makes a neural network's graph smaller and faster without changing what it computes.

report = netlathe.optimize("model.onnx", "small.onnx", target="cpu", verify=True)
model, ok = netlathe.simplify(model)  # for onnxsim.simplify
model = netlathe.slim(model)  # for onnxslim.slim
"""

from ._errors import Error, UsageError, VerificationError
from ._model import Model, ModelSource, inspect, merge, optimize, plan, verify
from ._native import Session as _Session
from ._reports import Inspection, MemoryPlan, Report, Snapshot, Summary, Verification
from ._simplify import simplify
from ._slim import slim

__version__ = _Session().call("version")[0].decode()

# Without `open`, so that `import *` leaves the built-in one.
__all__ = [
    "Error",
    "Inspection",
    "MemoryPlan",
    "Model",
    "Report",
    "Snapshot",
    "Summary",
    "UsageError",
    "Verification",
    "VerificationError",
    "inspect",
    "merge",
    "optimize",
    "plan",
    "simplify",
    "slim",
    "verify",
]


def open(model: "ModelSource") -> Model:
    """Reads a model to inspect, edit, optimize and save in several steps."""
    return Model(model)
