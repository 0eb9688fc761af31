"""library_peers.py PEER IN OUT [DATA_FILE] is the command line of the peers that have none.

Each imports only its own library, as importing is part of its time.
"""

import sys


def with_onnxscript(source: str, target: str, data_file: str | None = None) -> None:
    import onnx_ir
    import onnxscript.optimizer

    onnx_ir.save(onnxscript.optimizer.optimize(onnx_ir.load(source)), target, external_data=data_file)


def with_onnxruntime(source: str, target: str, data_file: str | None = None) -> None:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Higher levels write operators that no other runtime has.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = target
    if data_file:
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", data_file)
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


if __name__ == "__main__":
    {"onnxscript": with_onnxscript, "onnxruntime": with_onnxruntime}[sys.argv[1]](*sys.argv[2:])
