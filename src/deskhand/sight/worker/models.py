"""Loads the models that RapidOCR's wheel holds."""

import importlib.util
import os
from pathlib import Path
from typing import Any

THREADS = min(os.cpu_count() or 1, 4)


def load_model(name: str, *, threads: int) -> Any:
    """An ONNX Runtime session of a model, which gives its memory back after each run."""
    # ONNX Runtime reports on its use unless it is told otherwise before it is loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Both would keep the memory of the largest picture that was ever read.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    package = importlib.util.find_spec("rapidocr")
    assert package
    path = Path(package.origin or "").parent / "models" / name
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
