"""Where a model's files are, and fetching them."""

import logging
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

logger = logging.getLogger(__name__)

BUILT_IN = "Xenova/all-MiniLM-L6-v2"
# Stored vectors belong to these exact weights.
_PINNED = {BUILT_IN: "751bff37182d3f1213fa05d7196b954e230abad9"}


class ModelFiles(NamedTuple):
    tokenizer: str
    weights: str


_NAMES = ModelFiles("tokenizer.json", "onnx/model_quantized.onnx")


def local_files(model: str) -> ModelFiles | None:
    """The files of a model in a folder or in Hugging Face's cache. Never touches the network."""
    if Path(model).is_absolute():
        paths = [str(Path(model, name)) for name in _NAMES]
    else:
        paths = [str(try_to_load_from_cache(model, name, revision=_PINNED.get(model))) for name in _NAMES]
    return ModelFiles(*paths) if all(Path(path).is_file() for path in paths) else None


def fetch_files(model: str) -> ModelFiles | None:
    if (files := local_files(model)) or Path(model).is_absolute():
        return files
    try:
        # A download retries for half a minute. This look does not, so an offline start is not held up.
        get_hf_file_metadata(hf_hub_url(model, _NAMES.tokenizer, revision=_PINNED.get(model)), timeout=10)
        return ModelFiles(*(hf_hub_download(model, name, revision=_PINNED.get(model)) for name in _NAMES))
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the file system's
        logger.warning("The model %s could not be fetched (%s).", model, type(error).__name__)
        return None
