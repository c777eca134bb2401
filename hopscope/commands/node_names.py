"""Options that name nodes with colons between them. A node's own name may hold colons too, as GO:0008150 does."""

from collections.abc import Collection

from hopscope.engine.errors import InputError

__all__ = ["statistic_of", "two_nodes"]


def statistic_of(option: str, nodes: Collection[str]) -> tuple[str, ...]:
    """The parts of NAME[:NODE[:NODE]]."""
    from hopscope.engine.nethops import STATISTICS

    name, colon, about = option.partition(":")
    if name in STATISTICS and STATISTICS[name].nodes == 2 and ":" in about:
        return name, *two_nodes(about, nodes)
    return (name, about) if colon else (name,)


def two_nodes(option: str, nodes: Collection[str]) -> tuple[str, str]:
    """The parts of NODE:NODE, split at the colon that leaves most of the text among `nodes`."""
    splits = [(option[:place], option[place + 1 :]) for place, letter in enumerate(option) if letter == ":"]
    if not splits:
        raise InputError(f'"{option}" must be two nodes with a colon between, as in Ann:Bo.')
    if len(whole := [split for split in splits if all(part in nodes for part in split)]) > 1:
        ways = " or ".join(f'"{first}" and "{second}"' for first, second in whole)
        raise InputError(f'"{option}" could be {ways}. Rename one of them.')
    return max(splits, key=lambda split: sum(len(part) for part in split if part in nodes))
