"""Short names for values: the same for equal ones, in every process."""

from hashlib import blake2s

from msgspec.json import Encoder

_ENCODER = Encoder(order="sorted")


def digest(value: object, size: int) -> str:
    """`size` is in bytes, each of which is two characters."""
    return blake2s(_ENCODER.encode(value), digest_size=size).hexdigest()
