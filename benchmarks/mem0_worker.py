"""Runs mem0 in its own environment. Each line of input is a command, and each line of output its result."""

import json
import sys
import time

from mem0 import Memory


class KnownVectors:
    def __init__(self, vectors):
        self.vectors = vectors

    def embed(self, text, memory_action=None):
        return self.vectors[text]


def main():
    setup = json.loads(input())
    store = {"connection_string": setup["database_url"], "embedding_model_dims": 384}
    # mem0 builds both clients at once. With infer=False and these vectors, it calls neither.
    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://unused.invalid"}}
    memory = Memory.from_config(
        {"vector_store": {"provider": "pgvector", "config": store}, "llm": unused, "embedder": unused}
    )
    memory.embedding_model = KnownVectors(setup["vectors"])
    for line in sys.stdin:
        method, arguments = json.loads(line)
        started = time.process_time()
        results = getattr(memory, method)(**arguments)["results"]
        print(json.dumps([(time.process_time() - started) * 1000, [result["id"] for result in results]]), flush=True)


if __name__ == "__main__":
    main()
