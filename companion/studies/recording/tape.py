"""An MCAP file that is whole after every flush, so that any reader opens it after a kill or a full disk."""

import os
import threading
import zlib
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mcap.data_stream import RecordBuilder
from mcap.records import (
    Channel,
    Chunk,
    DataEnd,
    Footer,
    Header,
    McapRecord,
    Message,
    Metadata,
    MetadataIndex,
    Schema,
    Statistics,
)
from mcap.writer import MCAP0_MAGIC
from zstandard import ZstdCompressor

from companion.problems import BadInput
from companion.studies.recording.format import FORMAT, METADATA

ANY_OBJECT = Schema(id=1, name="companion", encoding="jsonschema", data=b'{"type": "object"}')
CHUNK_BYTES = 64_000  # before packing. Larger ones pack little better, and damage loses a whole chunk


def _as_bytes(*records: McapRecord) -> bytes:
    builder = RecordBuilder()
    for record in records:
        record.write(builder)
    return bytes(builder.end())


# The format lets a file do without a summary, and 0 stands for no offset and no checksum.
SEAL = _as_bytes(DataEnd(0), Footer(summary_start=0, summary_offset_start=0, summary_crc=0)) + MCAP0_MAGIC


class Tape:
    """`add` only queues, so a slow disk never holds up its caller. `flush` may run on another thread."""

    def __init__(self, path: Path, version: str) -> None:
        try:
            self._file = open(path, "xb", buffering=0, opener=_privately)  # noqa: SIM115
        except FileExistsError:
            message = "exists, and a recording never overwrites a file. Give another name."
            raise BadInput.at(path, None, message) from None
        except OSError as error:
            raise BadInput.at(path, None, f"cannot be written: {error.strerror}.") from None
        self.waiting: deque[tuple[str, float, bytes]] = deque()
        self._whole = 0  # the bytes on the disk, less the seal
        self._lock = threading.Lock()
        self._channels: dict[str, Channel] = {}
        self._counts: Counter[int] = Counter()
        self._chunk_count = self._latest = 0
        self._pack = ZstdCompressor().compress
        header = MCAP0_MAGIC + _as_bytes(Header(profile="", library=f"companion {version}"))
        about = _as_bytes(Metadata(METADATA, {"format": str(FORMAT), "version": version}))
        self._head = header + about + _as_bytes(ANY_OBJECT)
        self._about = MetadataIndex(offset=len(header), length=len(about), name=METADATA)

    def add(self, topic: str, time: float, message: bytes) -> None:
        self.waiting.append((topic, time, message))

    def flush(self, *, to_disk: bool = False) -> None:
        """Raises OSError, and leaves the file as it was at the last flush."""
        with self._lock:
            if chunks := _as_bytes(*self._chunks()):
                self._append((b"" if self._whole else self._head) + chunks, SEAL, to_disk=to_disk)

    def sum_up(self) -> None:
        """After the last flush, list the topics and their counts where readers look for them."""
        statistics = Statistics(
            attachment_count=0,
            channel_count=len(self._channels),
            channel_message_counts=self._counts,
            chunk_count=self._chunk_count,
            message_count=self._counts.total(),
            message_start_time=0,
            message_end_time=self._latest,
            metadata_count=1,
            schema_count=1,
        )
        data_end = _as_bytes(DataEnd(0))
        footer = Footer(summary_start=self._whole + len(data_end), summary_offset_start=0, summary_crc=0)
        summary = _as_bytes(ANY_OBJECT, *self._channels.values(), statistics, self._about, footer)
        with self._lock, suppress(OSError):  # the file is whole without it
            self._append(b"", data_end + summary + MCAP0_MAGIC, to_disk=False)

    def close(self) -> None:
        self._file.close()

    def _chunks(self) -> Iterator[Chunk]:
        records, stamps = RecordBuilder(), []
        for left in reversed(range(len(self.waiting))):
            topic, time, message = self.waiting.popleft()
            if (channel := self._channels.get(topic)) is None:
                channel = Channel(len(self._channels) + 1, topic, "json", {}, ANY_OBJECT.id)
                self._channels[topic] = channel
                channel.write(records)
            self._counts[channel.id] += 1
            stamps.append(stamp := int(time * 1e9))
            Message(channel.id, stamp, message, stamp, sequence=0).write(records)
            if records.count >= CHUNK_BYTES or not left:
                plain = records.end()
                yield Chunk(
                    "zstd", self._pack(plain), max(stamps), min(stamps), zlib.crc32(plain), len(plain)
                )
                self._chunk_count, self._latest = self._chunk_count + 1, max(self._latest, *stamps)
                stamps.clear()

    def _append(self, fresh: bytes, seal: bytes, *, to_disk: bool) -> None:
        try:
            self._write(fresh + seal)
            if to_disk:
                os.fsync(self._file.fileno())
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._whole + len(SEAL))
                self._write(SEAL)
            raise
        self._whole += len(fresh)

    def _write(self, content: bytes) -> None:
        self._file.seek(self._whole)
        left = memoryview(content)
        while left:
            left = left[self._file.write(left) :]


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)  # it holds what people said and did
