"""run_elsewhere.py opencv|onnxruntime FEEDS.npz MODEL...: saves each model's first output as MODEL.npy.

It is a program of its own, because a runtime may crash, and an older one needs another environment."""

import sys

import numpy as np


def in_opencv(path, feeds):
    import cv2

    net = cv2.dnn.readNetFromONNX(path)
    for name, array in feeds.items():
        net.setInput(array, name)
    return net.forward()


def in_onnxruntime(path, feeds):
    """With its optimizer on, as users run it."""
    import onnxruntime

    return onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"]).run(None, feeds)[0]


if __name__ == "__main__":
    run = {"opencv": in_opencv, "onnxruntime": in_onnxruntime}[sys.argv[1]]
    for model in sys.argv[3:]:
        np.save(f"{model}.npy", run(model, dict(np.load(sys.argv[2]))))
