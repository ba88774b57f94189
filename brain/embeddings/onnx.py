"""Runs a text model in this process, once its files are there."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from django.conf import settings

from brain.embeddings.files import ModelFiles, local_files
from brain.embeddings.words import Floats

logger = logging.getLogger(__name__)

MOST_TOKENS = 256
LOOK_AGAIN_SECONDS = 2
LOAD_AGAIN_SECONDS = 60


class OnnxModel:
    def __init__(self, name: str, files: ModelFiles) -> None:
        # Imported here: the scheduler and most commands run no model, and would pay 50 MB each.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = name
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self.tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a second one waits for a busy core often enough to slow the p95
        self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def run(self, encoding: Any) -> Floats:
        """One text at a time. In a batch, a quantised model's answer depends on the other texts, for a tenth saved."""
        ids, types, mask = np.array([[encoding.ids], [encoding.type_ids], [encoding.attention_mask]])
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0][0]


T = TypeVar("T")
Model = TypeVar("Model", bound=OnnxModel)


class ModelSlot(Generic[Model]):
    """Holds the model that a setting names. While its files are missing, nobody waits."""

    def __init__(self, setting: str, load: Callable[[str, ModelFiles], Model]) -> None:
        self._setting, self._load = setting, load
        self._model: Model | None = None
        self._loading = threading.Lock()
        self._look_at = self._load_at = 0.0

    def get(self, *, look_now: bool = False) -> Model | None:
        if self._model is None and (name := getattr(settings, self._setting)):
            with self._loading:
                if self._model is None and not self.has_failed and (look_now or time.monotonic() >= self._look_at):
                    self._look_for(name)
        return self._model

    @property
    def has_failed(self) -> bool:
        return time.monotonic() < self._load_at

    def forget_failure(self) -> None:
        self._load_at = 0.0

    def _look_for(self, name: str) -> None:
        self._look_at = time.monotonic() + LOOK_AGAIN_SECONDS
        try:
            if files := local_files(name):
                self._model = self._load(name, files)
        except Exception as error:  # the runtime's errors share no narrower base
            self._load_at = time.monotonic() + LOAD_AGAIN_SECONDS
            logger.error("The model %s could not be loaded: %s", name, error)


def unless_it_fails(use_model: Callable[..., T], *arguments: Any) -> T | None:
    try:
        return use_model(*arguments)
    except Exception as error:  # whatever a model raises, the caller has a simpler way to go on
        logger.warning("A model failed (%s).", type(error).__name__)
        return None
