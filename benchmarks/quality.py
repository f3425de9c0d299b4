"""Recall: the share of a question's evidence turns that are among the first results."""

from collections import defaultdict
from statistics import mean

from rich.console import Console
from rich.table import Table

from benchmarks.baselines import Baselines
from benchmarks.loading import progress_bar

SYSTEMS = ("Backstory", "Cosine alone", "BM25 alone")


def recall(question, labels, depth=10):
    return len(question.evidence.intersection(labels[:depth])) / len(question.evidence)


def rank_all(loaded):
    """For each question: its conversation, itself, and the labels that each of `SYSTEMS` returns."""
    rankings = []
    with progress_bar() as progress:
        task = progress.add_task("Asked", total=sum(len(one.conversation.questions) for one in loaded))
        for one in loaded:
            baselines = Baselines(one.conversation)
            for question in one.conversation.questions:
                text = question.text
                found = one.labels(one.search(text)), baselines.cosine(text), baselines.bm25(text)
                rankings.append((one.conversation, question, found))
                progress.advance(task)
    return rankings


def report(title, rankings, groups_of, depth=10):
    """Print each system's mean recall for each group of questions, and return it."""
    groups = defaultdict(list)
    for conversation, question, found in rankings:
        for group in ("All", *groups_of(conversation, question)):
            groups[group].append([recall(question, labels, depth) for labels in found])
    table = Table("Questions", "Count", *SYSTEMS, title=f"{title}: recall@{depth}")
    means = {}
    for group, rows in sorted(groups.items()):
        means[group] = dict(zip(SYSTEMS, map(mean, zip(*rows, strict=True)), strict=True))
        table.add_row(group, str(len(rows)), *(f"{value:.3f}" for value in means[group].values()))
    Console().print(table)
    return means
