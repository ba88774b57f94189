"""Puts LangGraph's store or mem0 behind a bare ASGI app, with our model and no sign-in."""

import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from urllib.parse import parse_qsl
from uuid import uuid4

import numpy as np
import onnxruntime
import uvicorn
from langchain_core.embeddings import Embeddings
from tokenizers import Tokenizer

Store = tuple[Callable[[list[str]], Any], Callable[[str, int], list[str]]]
WIDTH = 384


class SharedModel(Embeddings):
    def __init__(self, tokenizer: str, weights: str) -> None:
        self.tokenizer = Tokenizer.from_file(tokenizer)
        self.tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(weights, options)

    def embed_query(self, text: str) -> list[float]:
        encoding = self.tokenizer.encode(text)
        given = {
            "input_ids": encoding.ids,
            "token_type_ids": encoding.type_ids,
            "attention_mask": encoding.attention_mask,
        }
        total = self.session.run(None, {name: np.array([row]) for name, row in given.items()})[0][0].sum(axis=0)
        return (total / np.sqrt(total @ total)).tolist()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(self.embed_query, texts))


def langgraph(database: str, model: SharedModel, held: ExitStack) -> Store:
    from langgraph.store.base import PutOp
    from langgraph.store.postgres import PostgresStore

    index = {"embed": model, "dims": WIDTH, "fields": ["text"]}
    store = held.enter_context(PostgresStore.from_conn_string(database, index=index))
    store.setup()
    return (
        lambda facts: store.batch([PutOp(("team",), uuid4().hex, {"text": fact}) for fact in facts]),
        lambda query, limit: [item.value["text"] for item in store.search(("team",), query=query, limit=limit)],
    )


def mem0(database: str, model: SharedModel, held: ExitStack) -> Store:
    from mem0 import Memory

    parts = {
        "embedder": ("langchain", {"model": model, "embedding_dims": WIDTH}),
        "vector_store": ("pgvector", {"connection_string": database, "embedding_model_dims": WIDTH, "hnsw": True}),
        "llm": ("openai", {"api_key": "none", "openai_base_url": "http://127.0.0.1:9"}),  # required, and never called
    }
    memory = Memory.from_config({part: {"provider": name, "config": config} for part, (name, config) in parts.items()})
    return (
        lambda facts: memory.add([{"role": "user", "content": fact} for fact in facts], user_id="team", infer=False),
        lambda query, limit: [
            hit["memory"] for hit in memory.search(query, top_k=limit, filters={"user_id": "team"})["results"]
        ],
    )


def floor(database: str, model: SharedModel, held: ExitStack) -> Store:
    """No store at all: what any service pays for HTTP and the model."""
    return lambda facts: None, lambda query, limit: [str(len(model.embed_query(query)))]


def main(name: str, database: str, port: str, *model_files: str) -> None:
    with ExitStack() as held:
        add, search = {"langgraph": langgraph, "mem0": mem0, "floor": floor}[name](
            database, SharedModel(*model_files), held
        )

        async def app(scope: Any, receive: Any, send: Any) -> None:
            found: list[str] = []
            if scope["path"] == "/search":
                asked = dict(parse_qsl(scope["query_string"].decode()))
                found = search(asked["q"], int(asked["limit"]))
            else:
                messages = [await receive()]
                while messages[-1].get("more_body"):
                    messages.append(await receive())
                add(json.loads(b"".join(message["body"] for message in messages)))
            body = json.dumps(found).encode()
            await send(
                {"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"%d" % len(body))]}
            )
            await send({"type": "http.response.body", "body": body})

        uvicorn.run(app, port=int(port), lifespan="off", log_level="error", timeout_keep_alive=3600)


if __name__ == "__main__":
    main(*sys.argv[1:])
