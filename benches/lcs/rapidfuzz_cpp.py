"""Times the C++ rapidfuzz for `cargo bench --bench ratios`, which sends the input as JSON.

Sequences are strings, which rapidfuzz reads in place; it would have to convert lists.
"""

import json
import sys
import timeit
from collections.abc import Callable

import rapidfuzz
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist, extract


def fastest(rounds: int, *ways: Callable[[], object]) -> float:
    return min(min(timeit.repeat(way, number=1, repeat=rounds)) for way in ways)


def one_stack(rounds: int, stack: str, traces: list[str]) -> float:
    """The faster of a call for each trace and one call for all."""
    return fastest(
        rounds,
        lambda: [LCSseq.similarity(stack, calls) for calls in traces],
        lambda: extract(stack, traces, scorer=LCSseq.similarity, limit=None),
    )


def main() -> None:
    job = json.load(sys.stdin)
    rounds = job["rounds"]
    stacks, traces = (["".join(map(chr, one)) for one in job[side]] for side in ("stacks", "traces"))
    if job["at_once"]:
        seconds = fastest(rounds, lambda: cdist(stacks, traces, scorer=LCSseq.similarity))
    else:
        seconds = sum(one_stack(rounds, stack, traces) for stack in stacks)
    total = int(cdist(stacks, traces, scorer=LCSseq.similarity).sum())
    print(json.dumps({"version": rapidfuzz.__version__, "seconds": seconds, "total": total}))


if __name__ == "__main__":
    main()
