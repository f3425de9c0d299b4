"""Draws recall against latency."""

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

COLOURS = {"Backstory": "#0b6e4f", "mem0": "#6b7280"}


def draw(points, path):
    figure = Figure(figsize=(7, 3.8), layout="constrained", facecolor="white")
    axes = figure.subplots()
    for name, point in points.items():
        p50, p95 = np.percentile(point.times, [50, 95])
        axes.plot([p50, p95], [point.recall] * 2, color=COLOURS[name], marker="|", markersize=9)
        axes.plot(p50, point.recall, "o", color=COLOURS[name], markersize=10)
        label = f"{name}\n{point.recall:.2f} in {p50:.1f} ms"
        axes.annotate(label, (p50, point.recall), (-4, -12), textcoords="offset points", va="top", color=COLOURS[name])
    axes.set(xlim=(0, axes.get_xlim()[1] * 1.15), ylim=(0, 1), ylabel="Recall@10 on LoCoMo")
    axes.set_xlabel("Milliseconds a search, without embedding (dot: median; line: to the 95th percentile)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "backstory"}):
        figure.savefig(path, metadata={"Date": None})
