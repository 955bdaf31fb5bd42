"""Simulates an annotator with AgaCKNER's labels, for the queue's choice of sentences and for a random choice.

python -m bench.active_learning DATA PLOT.png    the curves on the test blocks
python -m bench.active_learning DATA --rules     other rules of choice, on development blocks
"""

import random
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from hewal.models import load, training
from hewal.models.clusters import Clusters
from hewal.models.conll import Sentence, as_printed, read_corpus
from hewal.models.evaluation.answers import answer
from hewal.models.evaluation.scores import count_phrases
from hewal.models.evaluation.splits import Split, holdout
from hewal.models.recipes import SHIPPED
from hewal.review.copies import Seen
from hewal.review.selection import RULE, Rule, choose

START, ROUND, ROUNDS, SEEDS = 300, 100, 10, (1, 2, 3)
# Lighter than the shipped recipe, as this trains dozens of models.
RECIPE = replace(SHIPPED["ckb"], iterations=30, negative_weights=False, vectors={})
RIVALS = {
    "random": None,
    "doubt per token": Rule(overhead=0, repeat=1, frequency=0),
    "and variety": Rule(overhead=5, repeat=0.3, frequency=0),
    "and frequency": Rule(overhead=5, repeat=0.3, frequency=0.5),
    "and longer sentences": Rule(overhead=15, repeat=0.3, frequency=0.5),
    "or slight doubts": Rule(overhead=5, repeat=0.3, frequency=0.5, power=0.5),
}

Curves = dict[str, np.ndarray]  # by rule: [seed, round, (labelled tokens, F1)]


def simulate(splits: Mapping[int, Split], rules: Mapping[str, Rule | None], rounds: int) -> Curves:
    """Every rule starts from the same 300 sentences, which are whole blocks drawn by the seed."""
    curves: dict[str, list] = {name: [] for name in rules}
    for seed, (sentences, test) in splits.items():
        rest, drawn = holdout(sentences, 1.1 * START / len(sentences), seed=seed)
        start = _learn(drawn[:START], test)
        for name, rule in rules.items():
            labelled, pool, chance = drawn[:START], rest + drawn[START:], random.Random(seed)
            tagger, *point = start
            curve, seen = [point], Seen("ckb", (as_printed(each).text for each in labelled))
            for _ in range(rounds):
                texts = [as_printed(each).text for each in pool]
                taken = choose(tagger, texts, ROUND, seen, rule) if rule else chance.sample(range(len(pool)), ROUND)
                labelled = labelled + [pool[at] for at in taken]
                pool = [each for at, each in enumerate(pool) if at not in taken]
                tagger, *point = _learn(labelled, test)
                curve.append(point)
            curves[name].append(curve)
            print(seed, name, *(f"{tokens}:{f1:.3f}" for tokens, f1 in curve), file=sys.stderr)
    return {name: np.array(found) for name, found in curves.items()}


def _learn(labelled: list[Sentence], test: list[Sentence]) -> tuple:
    tagger = training.train(list(map(as_printed, labelled)), "ckb", RECIPE, calibrate=False, clusters=_clusters())
    f1 = count_phrases(answer(tagger, test, raw=True)).score().f1
    return tagger, sum(len(each.words) for each in labelled), f1


@cache
def _clusters() -> Clusters:
    return load("ckb").crf.features.clusters


def _split(data: Path) -> Split:
    return holdout(read_corpus(data / "ner/agackner/sentences.txt"), 0.2, seed=0)


def reported_curves(data: Path) -> Curves:
    return simulate(dict.fromkeys(SEEDS, _split(data)), {"queue": RULE, "random": None}, ROUNDS)


def tokens_to_reach(curve: np.ndarray, f1: float) -> float | None:
    """Where the curve first gets there, along the straight line between two rounds."""
    if not (reached := np.flatnonzero(curve[:, 1] >= f1)).size:
        return None
    around = curve[max(reached[0] - 1, 0) : reached[0] + 1]
    return float(np.interp(f1, around[:, 1], around[:, 0]))


def figures(curves: Curves) -> list[tuple[str, str]]:
    def saving(ours: np.ndarray, theirs: np.ndarray) -> str:
        if (needed := tokens_to_reach(ours, theirs[-1, 1])) is None:
            return "never reached"
        start, end = theirs[0, 0], theirs[-1, 0]
        return f"{needed:,.0f}: {1 - needed / end:.0%} fewer ({(end - needed) / (end - start):.0%} fewer added)"

    means = {name: found.mean(axis=0) for name, found in curves.items()}
    pairs = {"mean": (means["queue"], means["random"])}
    pairs |= {f"seed {seed}": (curves["queue"][at], curves["random"][at]) for at, seed in enumerate(SEEDS)}
    return [
        (f"Final F1, {name}", f"{100 * mean[-1, 1]:.1f} with {mean[-1, 0]:,.0f} tokens") for name, mean in means.items()
    ] + [(f"Tokens to reach random's final F1, {name}", saving(*pair)) for name, pair in pairs.items()]


def compare_rules(data: Path) -> list[tuple[str, str]]:
    """Each seed sets its own blocks aside, none of them a test block. Rules are compared at equal tokens."""
    curves = simulate({seed: holdout(_split(data).train, 0.25, seed=100 + seed) for seed in SEEDS}, RIVALS, 4)
    found = np.array(list(curves.values()))
    budgets = np.linspace(found[:, :, 1, 0].max(), found[:, :, -1, 0].min(), 5)
    means = {name: np.mean([np.interp(budgets, *curve.T) for curve in each]) for name, each in curves.items()}
    return [
        (f"{name}, {budgets[0]:,.0f} to {budgets[-1]:,.0f} tokens", f"{100 * f1:.1f}") for name, f1 in means.items()
    ]


def plot(curves: Curves, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    for (name, found), colour in zip(curves.items(), ("#00798c", "#d1495b"), strict=True):
        for curve in found:
            axes.plot(*(curve * (1, 100)).T, color=colour, alpha=0.25, linewidth=0.8)
        axes.plot(*(found.mean(axis=0) * (1, 100)).T, "o-", color=colour, label=f"{name.capitalize()}: mean of 3 seeds")
    axes.axhline(100 * curves["random"][:, -1, 1].mean(), color="grey", linestyle=":", label="Random's final F1")
    axes.set(xlabel=f"Labelled tokens, with the first {START} sentences", ylabel="Phrase F1 on unseen blocks")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path)


if __name__ == "__main__":
    if sys.argv[2] == "--rules":
        results = compare_rules(Path(sys.argv[1]))
    else:
        plot(reported := reported_curves(Path(sys.argv[1])), Path(sys.argv[2]))
        results = figures(reported)
    for line in results:
        print(*line, sep=": ")
