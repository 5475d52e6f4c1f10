"""Times the C++ rapidfuzz on work shaped like the `lcs.*` ratios: pip install rapidfuzz.

Sequences are strings, which rapidfuzz reads in place; it would have to convert lists.
"""

import json
import random
import timeit

import rapidfuzz
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import extract

IDS = [chr(number) for number in range(5000)]
WEIGHTS = [1 / (rank + 1) for rank in range(5000)]
LATE, ABSENT = chr(5000), chr(5001)


def trace(length: int) -> str:
    calls = random.choices(IDS, WEIGHTS, k=length)
    calls[random.randrange(length - length // 100, length)] = LATE
    return "".join(calls)


def query(length: int, commonest: int | None) -> str:
    weights = None if commonest else WEIGHTS
    frames = random.choices(IDS[:commonest], weights, k=length - 2)
    for symbol in (LATE, ABSENT):
        frames.insert(random.randrange(len(frames)), symbol)
    return "".join(frames)


def queries(length: int) -> list[str]:
    return [query(length, commonest) for commonest in (16, 50, 100, None, *[5000] * 4)]


def seconds(stack: str, traces: list[str]) -> float:
    """The faster of a call for each trace and one call for all."""
    ways = (
        lambda: [LCSseq.similarity(stack, calls) for calls in traces],
        lambda: extract(stack, traces, scorer=LCSseq.similarity, limit=None),
    )
    return min(min(timeit.repeat(way, number=1, repeat=3)) for way in ways)


def report(name: str, stacks: list[str], traces: list[str]) -> None:
    total = sum(seconds(stack, traces) for stack in stacks)
    peer = f"C++ rapidfuzz {rapidfuzz.__version__}"
    print(json.dumps({"name": name, "peer": peer, "peer_seconds": total}))


if __name__ == "__main__":
    random.seed(7)
    report("lcs.one_trace", queries(16) + queries(64), [trace(10**7)])
    report("lcs.many_traces", queries(32), [trace(1000) for _ in range(10_000)])
    report("lcs.long", [query(10**5, None), query(10**5, 5000)], [trace(10**5)])
