"""The records of any MCAP file, in one pass and in bounded memory."""

import struct
from collections.abc import Iterator
from typing import BinaryIO, cast

from mcap.exceptions import EndOfFile, McapError, UnsupportedCompressionError
from mcap.records import Channel, Chunk, McapRecord, Message
from mcap.stream_reader import StreamReader, breakup_chunk
from zstandard import ZstdError, frame_content_size

from companion.config.text import MEGABYTE

LARGEST_RECORD = 64 * MEGABYTE
DAMAGE = (McapError, struct.error, ValueError, OverflowError, RecursionError, MemoryError, ZstdError)


class _Whole:
    """The library takes a short read for a whole one."""

    def __init__(self, file: BinaryIO) -> None:
        self._read = file.read

    def read(self, size: int) -> bytes:
        if size > LARGEST_RECORD:
            raise ValueError
        if len(content := self._read(size)) < size:
            raise EndOfFile
        return content


def records_in(file: BinaryIO) -> Iterator[McapRecord]:
    """The library would unpack a chunk to whatever size it claims, and could not bound lz4 at all."""
    reader = StreamReader(cast(BinaryIO, _Whole(file)), emit_chunks=True, record_size_limit=LARGEST_RECORD)
    for record in reader.records:
        if not isinstance(record, Chunk):
            yield record
        elif record.compression == "lz4":
            raise UnsupportedCompressionError(record.compression)
        elif record.compression not in ("", "zstd") or _unpacked_size(record) > LARGEST_RECORD:
            raise ValueError
        else:
            yield from breakup_chunk(record, validate_crc=True)


def _unpacked_size(chunk: Chunk) -> int:
    return max(chunk.uncompressed_size, frame_content_size(chunk.data) if chunk.compression else 0)


def messages_in(records: Iterator[McapRecord]) -> Iterator[tuple[str, Message]]:
    topics: dict[int, str] = {}
    for record in records:
        if isinstance(record, Message):
            yield topics.get(record.channel_id, ""), record
        elif isinstance(record, Channel):
            topics[record.id] = record.topic
