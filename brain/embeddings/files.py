"""Where a model's files are, and fetching them."""

import logging
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError

logger = logging.getLogger(__name__)

# Stored vectors belong to these exact weights.
_PINNED = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    tokenizer: str
    weights: str


def local_files(model: str) -> ModelFiles | None:
    """The files of a model in a folder or in Hugging Face's cache. Never touches the network."""
    tokenizer, weights = _local(model, _TOKENIZER), next(filter(None, (_local(model, name) for name in _WEIGHTS)), None)
    return ModelFiles(tokenizer, weights) if tokenizer and weights else None


def fetch_files(model: str) -> ModelFiles | None:
    if (files := local_files(model)) or Path(model).is_absolute():
        return files
    try:
        names = _TOKENIZER, next(name for name in _WEIGHTS if _on_hub(model, name))
        return ModelFiles(*(hf_hub_download(model, name, revision=_PINNED.get(model)) for name in names))
    except StopIteration:
        logger.warning("The model %s has none of these files: %s.", model, ", ".join(_WEIGHTS))
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the file system's
        logger.warning("The model %s could not be fetched (%s).", model, type(error).__name__)
    return None


def _local(model: str, name: str) -> str | None:
    in_folder = Path(model).is_absolute()
    path = Path(model, name) if in_folder else try_to_load_from_cache(model, name, revision=_PINNED.get(model))
    return str(path) if Path(str(path)).is_file() else None


def _on_hub(model: str, name: str) -> bool:
    """Fails at once when offline, where a download would retry for half a minute."""
    try:
        get_hf_file_metadata(hf_hub_url(model, name, revision=_PINNED.get(model)), timeout=10)
    except EntryNotFoundError:
        return False
    return True
