"""Where a model's files are, and fetching them."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError
from huggingface_hub.utils import tqdm

from foundation.endpoints import CallFailed, Fault

logger = logging.getLogger(__name__)

# Progress is reported, and a cancellation noticed, once a chunk. The usual one is half of the built-in model.
constants.DOWNLOAD_CHUNK_SIZE = 2**18

# Stored vectors belong to these exact weights.
_PINNED = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class Stopped(Exception):
    """Raised by whoever hears of a download's progress, to end it."""


class ModelFiles(NamedTuple):
    tokenizer: str
    weights: str


def local_files(model: str) -> ModelFiles | None:
    """The files of a model in a folder or in Hugging Face's cache. Never touches the network."""
    tokenizer, weights = _local(model, _TOKENIZER), next(filter(None, (_local(model, name) for name in _WEIGHTS)), None)
    return ModelFiles(tokenizer, weights) if tokenizer and weights else None


def fetch_files(model: str) -> ModelFiles | None:
    if not local_files(model) and not Path(model).is_absolute():
        try:
            download(model, lambda share: None)
        except CallFailed as failure:
            logger.warning("%s: %s", model, failure)
    return local_files(model)


def download(model: str, report: Callable[[float], None]) -> None:
    """Fetches a model from Hugging Face, and reports the share that is done."""
    done = 0

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: Any = 1) -> None:
            nonlocal done
            done += n
            report(min(done / sum(sizes.values()), 1))

    try:
        weights = next((name for name in _WEIGHTS if _size_on_hub(model, name)), _WEIGHTS[-1])
        sizes = {name: _size_on_hub(model, name) for name in (_TOKENIZER, weights)}
        if not all(sizes.values()):
            raise CallFailed(Fault.MISSING, "Hugging Face has it without tokenizer.json or ONNX weights.")
        for name in sizes:
            hf_hub_download(model, name, revision=_PINNED.get(model), tqdm_class=Progress)
    except (CallFailed, Stopped):
        raise
    except HfHubHTTPError as error:
        raise CallFailed(Fault.MISSING, f"Hugging Face answered {error.response.status_code}.") from None
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the file system's
        raise CallFailed(Fault.MISSING, f"It could not be downloaded ({type(error).__name__}).") from None


def _local(model: str, name: str) -> str | None:
    in_folder = Path(model).is_absolute()
    path = Path(model, name) if in_folder else try_to_load_from_cache(model, name, revision=_PINNED.get(model))
    return str(path) if Path(str(path)).is_file() else None


def _size_on_hub(model: str, name: str) -> int:
    """Fails at once when offline, where a download would retry for half a minute."""
    try:
        return get_hf_file_metadata(hf_hub_url(model, name, revision=_PINNED.get(model)), timeout=10).size or 1
    except EntryNotFoundError:
        return 0
