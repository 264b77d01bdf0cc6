"""Hashes of JSON that depend on neither the order of its keys nor how its numbers are spelt."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Any

DIGEST = "digest"


def canonical(value: Any) -> str:
    exact = json.loads(json.dumps(value), parse_float=_exactly)
    return json.dumps(exact, sort_keys=True, separators=(",", ":"))


def digest_of(value: Mapping[str, Any], after: str = "") -> str:
    """Hashes an entry, less its own digest, `after` the digest before it, a seed or a salt."""
    body = {key: part for key, part in value.items() if key != DIGEST}
    return sha256(f"{after}\n{canonical(body)}".encode(errors="replace")).hexdigest()


def keys_in_order(value: Any) -> Iterator[str]:
    """The order of a table of rule numbers can decide what a roll means, so it is sealed too."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from keys_in_order(part)


def reordered(value: Any, keys: Iterator[str]) -> Any:
    """Puts back the order that `keys_in_order` gave."""
    if isinstance(value, dict):
        own = [next(keys, "") for _ in value]
        return {key: reordered(value[key], keys) for key in own}
    return [reordered(part, keys) for part in value] if isinstance(value, list) else value


def _exactly(written: str) -> int | dict[str, tuple[int, int]]:
    number = float(written)
    return int(number) if number.is_integer() else {"ratio": number.as_integer_ratio()}
