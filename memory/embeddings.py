"""Text as vectors. Nothing but ranking and search depends on them, so memory works when the model cannot be had."""

import os
from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from django.conf import settings

_MAX_TOKENS = 256


class EmbedderUnavailableError(Exception):
    """The model could not be fetched or reached; the message says why."""


class Embedder(Hashable, Protocol):
    @property
    def name(self) -> str:
        """Stored beside each vector, since vectors from two models cannot be compared."""

    def embed(self, texts: Sequence[str], *, may_download: bool = False) -> list[list[float]]:
        """One vector a text. Raises `EmbedderUnavailableError`."""


class LocalEmbedder:
    """A sentence-transformer from the Hugging Face hub, run on the CPU."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        self._loaded: tuple[Any, Any] | None = None

    def embed(self, texts: Sequence[str], *, may_download: bool = False) -> list[list[float]]:
        import numpy

        tokenizer, session = self._loaded = self._loaded or self._load(may_download)
        encoded = tokenizer.encode_batch(list(texts))
        mask = numpy.array([each.attention_mask for each in encoded], dtype=numpy.int64)
        ids = numpy.array([each.ids for each in encoded], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)}
        states = session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0]
        pooled = (states * mask[:, :, None]).sum(axis=1)
        vectors: list[list[float]] = (pooled / numpy.linalg.norm(pooled, axis=1, keepdims=True)).tolist()
        return vectors

    def _load(self, may_download: bool) -> tuple[Any, Any]:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        vocabulary, weights = (self._file(name, may_download) for name in ("tokenizer.json", "onnx/model.onnx"))
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.enable_truncation(_MAX_TOKENS)
        tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        # Embedding is background work, which must leave the other cores to reviewers.
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def _file(self, name: str, may_download: bool) -> str:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(self.name, name, cache_dir=self._folder), str):
            return cached
        if not may_download:
            raise EmbedderUnavailableError(f"The embedding model {self.name} has not been downloaded yet.")
        try:
            return str(hf_hub_download(self.name, name, cache_dir=self._folder))
        except Exception as error:  # the hub's errors, its HTTP client's and the disk's have no common base
            raise EmbedderUnavailableError(f"The embedding model {self.name} cannot be fetched: {error}") from error


_chosen: list[Embedder | None] = []


def use_embedder(embedder: Embedder | None) -> None:
    """Replace the local model with another, or with None for no vectors at all."""
    _chosen[:] = [embedder]


def current_embedder() -> Embedder | None:
    if not _chosen and settings.ERRATA_EMBEDDING_MODEL == "off":
        return None
    return _chosen[0] if _chosen else _local_embedder()


@cache
def _local_embedder() -> LocalEmbedder:
    return LocalEmbedder(settings.ERRATA_EMBEDDING_MODEL, Path(settings.ERRATA_HOME) / "models")
