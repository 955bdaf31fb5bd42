"""Trains a network. A run that resumes from its checkpoint ends with the weights of one that never stopped."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file
from torch import Tensor, nn
from tqdm import tqdm

from ....errors import HewalError
from ...corpus import Corpus
from ...model import Arrays, replacing
from ..jobs import Job
from ..trained import Trained, write_tensors
from .network import WEIGHTS, Network, Reading, best_device
from .windows import positions

_CHECKPOINT_SECONDS, _CHECKPOINT_SHARE = 5.0, 0.01  # at most so often, and at most so much of the time
_WARM_UP = 0.05


class Plan(NamedTuple):
    epochs: float
    batch: int  # windows
    rate: float
    encoder_rate: float = 0.0
    scheduled: bool = False  # the rates rise at first, and then fall to nothing


def fit(build: Callable[[], Network], corpus: Corpus, plan: Plan, job: Job) -> Trained:
    seed = job.how.seed
    torch.manual_seed(seed)
    network = build().to(best_device()).train()
    reading, gold = Reading(network, corpus.tokens, corpus.words), corpus.numbered_tags()[1]
    learner = _Learner(network, plan)
    batches_an_epoch = math.ceil(len(reading.windows.rows) / plan.batch)
    steps, done = math.ceil((job.how.epochs or plan.epochs) * batches_an_epoch), learner.resume(job)
    rng = np.random.default_rng(seed)
    batches = islice(chain.from_iterable(reading.windows.shuffled(plan.batch, rng) for _ in count()), done, steps)
    title = f"{'Resuming' if done else 'Training'} {network.design.system}"
    bar = tqdm(batches, title, steps, initial=done, unit="step", disable=not job.progress, mininterval=2)
    due, recent = time.monotonic() + _CHECKPOINT_SECONDS, 0.0
    for step, rows in enumerate(bar, done):
        torch.manual_seed(step + (seed + 1) * 7919)  # so that a checkpoint needs no generator's state
        at, mask = positions(rows)
        loss = _loss(network, reading.scores(at, mask), reading.tensor(gold[at]), reading.tensor(mask))
        loss = loss * batches_an_epoch / len(gold)  # every token weighs the same, whatever its batch's size
        learner.learn(loss, min((step + 1) / (_WARM_UP * steps), 1 - step / steps) if plan.scheduled else 1)
        recent += (loss.item() - recent) / min(step - done + 1, 100)
        if not math.isfinite(recent):
            raise HewalError(f"Training {network.design.system} diverged at step {step + 1}: try another --seed.")
        bar.set_postfix_str(f"epoch {(step + 1) / batches_an_epoch:.2f}, loss {recent:.4f}", refresh=False)
        if (now := time.monotonic()) >= due:
            learner.save(job, step + 1)
            due = time.monotonic() + max(_CHECKPOINT_SECONDS, (time.monotonic() - now) / _CHECKPOINT_SHARE)
    return _trained(network, corpus)


def _loss(network: Network, scores: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    if network.transitions:
        return network.transitions.loss(scores, gold, mask)
    return nn.functional.cross_entropy(scores[mask], gold[mask], reduction="sum")


def _trained(network: Network, corpus: Corpus) -> Trained:
    system, language, tags, settings, tables = network.design
    weights = _arrays((WEIGHTS + name, each) for name, each in network.state_dict().items())
    transitions = network.transitions() if network.transitions else torch.zeros(len(tags), len(tags))
    shared = {"tags": tags, "transitions": transitions.detach().cpu().numpy(), "common_words": corpus.common_words()}
    return Trained(system, settings, tables | weights, language=language, **shared)


def _arrays(tensors: Iterator[tuple[str, Tensor]]) -> Arrays:
    return {name: each.detach().cpu().numpy() for name, each in tensors}


class _Learner:
    """Adam, with its checkpoints."""

    def __init__(self, network: Network, plan: Plan) -> None:
        self._weights = {name: each for name, each in network.named_parameters() if each.requires_grad}
        by_rate = defaultdict(list)
        for name, weight in self._weights.items():
            by_rate[plan.encoder_rate if name.startswith("encoder.") else plan.rate].append(weight)
        self._adam = torch.optim.Adam([{"params": each, "full": rate} for rate, each in by_rate.items()], fused=True)
        self._clips = plan.scheduled

    def learn(self, loss: Tensor, share_of_rate: float) -> None:
        self._adam.zero_grad()
        loss.backward()
        if self._clips:
            nn.utils.clip_grad_norm_(self._weights.values(), 1.0, foreach=True)
        for group in self._adam.param_groups:
            group["lr"] = group["full"] * share_of_rate
        self._adam.step()

    def save(self, job: Job, step: int) -> None:
        tensors = _arrays(
            (f"{name}/{part}", tensor)
            for name, weight in self._weights.items()
            for part, tensor in {"weight": weight, **self._adam.state[weight]}.items()
        )
        with replacing(job.checkpoint) as staged:
            write_tensors(tensors | {"step": np.array(step)}, staged)
        job.note_time()

    def resume(self, job: Job) -> int:
        """Returns the number of steps that are done."""
        if not job.checkpoint.exists():
            return 0
        try:
            saved = load_file(job.checkpoint)
            step = int(saved.pop("step"))
            for key, array in saved.items():
                name, _, part = key.partition("/")
                weight = self._weights[name]
                tensor = torch.tensor(array, device=weight.device)
                if part == "weight":
                    weight.data.copy_(tensor)
                else:
                    self._adam.state[weight][part] = tensor
        except (SafetensorError, KeyError, RuntimeError) as error:
            raise HewalError(f"The checkpoint {job.checkpoint} is damaged: delete it to start again.") from error
        return step
