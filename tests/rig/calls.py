"""Reads the log that the wrappers in tests/preload write."""

from pathlib import Path

# A call is its name and then its figures.
Call = list[str]


def read_calls(log: Path) -> list[Call]:
    """Every whole line so far."""
    text = log.read_text() if log.exists() else ""
    return [line.split() for line in text.split("\n")[:-1]]


def named(calls: list[Call], name: str) -> list[Call]:
    return [call for call in calls if call[0] == name]


def split_frames(calls: list[Call]) -> list[list[Call]]:
    """The calls of each finished frame; the first also has those of the start-up."""
    frames: list[list[Call]] = [[]]
    for call in calls:
        if call == ["frame"]:
            frames.append([])
        else:
            frames[-1].append(call)
    return frames[:-1]
