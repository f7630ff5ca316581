"""The keys of one remote process: a lock that stays with the brain, and a ticket for the other machine."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import tomli_w
import zmq
from msgspec import Meta, Struct

from companion.config.document import FORMAT, Document, read_layer
from companion.config.robot import Address
from companion.config.settings import convert
from companion.config.writing import drafting, writing
from companion.runtime.link import Site

Key = Annotated[str, Meta(pattern=r"^[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}$")]  # Z85


class Lock(Struct, frozen=True):
    format: int
    brain_public: Key
    brain_secret: Key
    device_public: Key

    def site(self) -> Site:
        brain = self.brain_public.encode(), self.brain_secret.encode()
        return Site(None, brain, (self.device_public.encode(), b""))


class Ticket(Struct, frozen=True):
    format: int
    process: str
    address: Address
    brain_public: Key
    device_public: Key
    device_secret: Key

    def site(self) -> Site:
        device = self.device_public.encode(), self.device_secret.encode()
        return Site(None, (self.brain_public.encode(), b""), device)


K = TypeVar("K", Lock, Ticket)


def lock_file(state_dir: Path, robot: str, process: str) -> Path:
    return state_dir / f"{robot}.{process}.lock.toml"


def pair(lock: Path, ticket: Path, process: str, address: str) -> None:
    """Every key is new, so any earlier ticket for this process stops working."""
    (brain, brain_secret), (device, device_secret) = (
        map(bytes.decode, zmq.curve_keypair()) for _ in range(2)
    )
    _write_privately(ticket, Ticket(FORMAT, process, address, brain, device, device_secret))
    _write_privately(lock, Lock(FORMAT, brain, brain_secret, device))


def read_keys(path: Path, kind: type[K]) -> K:
    return convert(Document([read_layer(path)]), (), kind)


def _write_privately(path: Path, keys: Lock | Ticket) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path, private=True) as draft:
        draft.write_text(tomli_w.dumps(msgspec.to_builtins(keys)), "utf-8")
