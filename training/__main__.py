"""Trains the built-in model's adapter on training/data/, and writes it and the graphs into the product."""

import argparse
import os

import numpy as np
import torch

from backstory_local import model
from backstory_local.model import convert
from training import adapter, first_guess, graphs, projection


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=adapter.PASSES, help="over the data; 0 keeps the adapter")
    parser.add_argument("--resume", type=int, default=0, metavar="N", help="only teach the adapter the last N messages")
    parser.add_argument("--vectors", action="store_true", help="also fit the projection, which changes every vector")
    arguments = parser.parse_args()
    # The batches are too small to share, and results would depend on the number of threads.
    torch.set_num_threads(1)
    base, os.environ["BACKSTORY_MODEL_DIR"] = model.fetch_base(), str(model.fetch_model())
    first_map = projection.fit(base) if arguments.vectors else dict(np.load(convert.PROJECTION))
    np.savez(convert.PROJECTION, **projection.with_need(base, first_map))
    if arguments.passes:
        adapter.train(base, convert.ADAPTER, arguments.passes, arguments.resume)
    np.savez(convert.FIRST_GUESS, **first_guess.fit(base))
    graphs.write(base)


if __name__ == "__main__":
    main()
