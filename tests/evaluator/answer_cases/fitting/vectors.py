"""`python -m evaluator.answer_cases.fitting.vectors` makes the word vectors from all-MiniLM-L6-v2.

Each whole word of the model's vocabulary is encoded alone, and the vectors are cut to their principal components.
"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from toolproof_evaluator.checks.answer.doubt.word_vectors import VECTORS_FILE

MODEL, DIMENSIONS = "Xenova/all-MiniLM-L6-v2", 64


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encoded(model, ids):
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return model.run(None, inputs)[0].mean(axis=1)


def main():
    tokens = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    words = sorted((word for word in tokens if word.isascii() and word.isalpha()), key=tokens.get)
    ids = np.array([[tokens["[CLS]"], tokens[word], tokens["[SEP]"]] for word in words])
    full = unit(np.concatenate([encoded(model, ids[at : at + 1000]) for at in range(0, len(ids), 1000)]))
    full -= full.mean(axis=0)
    short = unit(full @ np.linalg.svd(full, full_matrices=False).Vh[:DIMENSIONS].T)
    vectors = np.round(np.vstack([np.zeros(DIMENSIONS), short]) * 127).astype(np.int8)
    np.savez_compressed(VECTORS_FILE, words=np.frombuffer("\n".join(["", *words]).encode(), np.uint8), vectors=vectors)


if __name__ == "__main__":
    main()
