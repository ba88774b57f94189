"""Installs a peer in an environment of its own, once, and runs it on a new Postgres set up like ours."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psycopg
import rattler
from huggingface_hub import hf_hub_download

from benchmarks.clients import Hindsight, Service
from benchmarks.stage import CACHE, Stage
from brain.embeddings.files import ModelFiles, fetch_files
from commonbrain.embedded.postgres import start_postgres
from commonbrain.embedded.programs import programs_folder
from commonbrain.embedded.supervisor import Child, Supervisor
from commonbrain.folders import default_cache_folder

MODEL = "Xenova/all-MiniLM-L6-v2"
_HARNESS = ["onnxruntime==1.32.0", "tokenizers==0.23.3", "uvicorn[standard]==0.58.0", "psycopg[binary,pool]==3.3.11"]
PEERS = {
    "langgraph": [*_HARNESS, "langgraph==1.3.6", "langgraph-checkpoint-postgres==3.3.1"],
    "mem0": [*_HARNESS, "mem0ai[nlp]==2.2.1", "langchain==1.7.1"],
    "hindsight": ["hindsight-api-slim[local-onnx]==1.2.*"],
}


def start_peer(stage: Stage, name: str) -> Service:
    programs, folder, files = (
        _install("langgraph" if name == "floor" else name) / "bin",
        stage.folder(),
        fetch_files(MODEL),
    )
    assert files, "The embedding model can't be fetched."
    supervisor = stage.running.enter_context(Supervisor(folder))
    start_postgres(supervisor, programs_folder(default_cache_folder()), folder / "run")
    database = f"postgresql://commonbrain@/commonbrain?host={folder}/run/postgres"
    with psycopg.connect(database) as connection:
        connection.execute("CREATE EXTENSION vector")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    settings = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder), "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    command = [programs / "python", "-P", Path(__file__).with_name("server.py"), name, database, str(port), *files]
    if name == "hindsight":
        settings |= _hindsight_settings(database, files, folder)
        command = [programs / "hindsight-api", "--host", "127.0.0.1", "--port", str(port)]
    peer = Child(name, command, log=folder / "log", options={"env": os.environ | settings, "cwd": folder})
    supervisor.start(peer)
    supervisor.await_ready(peer, lambda: listens(port))
    return (Hindsight if name == "hindsight" else Service)(f"http://127.0.0.1:{port}")


def _install(name: str) -> Path:
    environment = CACHE / name
    if not (environment / "complete").exists():
        print(f"Installing {name} (once)...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *PEERS[name]], check=True)
        if name == "mem0":
            asyncio.run(_add_spacy_model(environment))
        (environment / "complete").touch()
    return environment


async def _add_spacy_model(environment: Path) -> None:
    """mem0's keyword and entity search want it, and it is not on PyPI."""
    (records,) = await rattler.Gateway().query(
        ["conda-forge"], ["noarch"], ["spacy-model-en_core_web_sm"], recursive=False
    )
    newest = max(records, key=lambda record: record.version)
    python = await rattler.solve(["conda-forge"], ["python"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install([newest, *python], environment / "spacy", show_progress=False)
    for part in (environment / "spacy").glob("lib/python3.??/site-packages/en_core_web_sm*"):
        shutil.move(part, next(environment.glob("lib/python3*/site-packages")))


def _hindsight_settings(database: str, files: ModelFiles, folder: Path) -> dict[str, str]:
    for name in ("tokenizer.json", "tokenizer_config.json", "config.json"):
        shutil.copyfile(hf_hub_download(MODEL, name), folder / name)
    settings = {
        "DATABASE_URL": database,
        "LLM_PROVIDER": "none",
        "EMBEDDINGS_PROVIDER": "onnx",
        "EMBEDDINGS_ONNX_MODEL_PATH": files.weights,
        "EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": folder,
        "EMBEDDINGS_ONNX_QUERY_PREFIX": " ",
        "EMBEDDINGS_ONNX_PASSAGE_PREFIX": " ",
        "RERANKER_PROVIDER": "onnx",
        "RERANKER_ONNX_MODEL_PATH": CACHE / "reranker/model.onnx",
        "RERANKER_ONNX_TOKENIZER_NAME_OR_PATH": CACHE / "reranker",
    }
    return {f"HINDSIGHT_API_{name}": str(value) for name, value in settings.items()}


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
