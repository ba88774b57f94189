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
from foundation.threads import is_only_request

logger = logging.getLogger(__name__)

MOST_TOKENS = 256
LOOK_AGAIN_SECONDS = 2
LOAD_AGAIN_SECONDS = 60


class OnnxModel:
    def __init__(self, name: str, files: ModelFiles) -> None:
        from tokenizers import Tokenizer, Truncation

        self.name = name
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self.tokenizer = tokenizer.compile()
        self._session = _session(files.weights, threads=1)
        # A second thread shortens a lone request, and would take a tenth from many at once.
        self._lone_session = _session(files.weights, threads=2) if settings.HAS_SPARE_CORE else self._session
        self._inputs = [given.name for given in self._session.get_inputs()]

    def run(self, encoding: Any) -> Floats:
        """One text at a time. In a batch, a quantised model's answer depends on the other texts, for a tenth saved."""
        ids, types, mask = np.array([[encoding.ids], [encoding.type_ids], [encoding.attention_mask]])
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        session = self._lone_session if is_only_request() else self._session
        return session.run(None, {name: given[name] for name in self._inputs})[0][0]


def _session(weights: str, *, threads: int) -> Any:
    import onnxruntime  # here, since the scheduler and most commands run no model, and would pay 50 MB each

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or it keeps its core busy between texts
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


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
