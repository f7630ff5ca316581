"""The members of an `.npz` file, unpacked only within a limit."""

import math
import stat
import zlib
from collections.abc import Collection
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from companion.config.text import MEGABYTE
from companion.problems import BadInput

MOST_ARRAYS = 1000
DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, TokenError, SyntaxError)
HEADERS = {(1, 0): np.lib.format.read_array_header_1_0, (2, 0): np.lib.format.read_array_header_2_0}


def read_archive(
    path: Path, limit_mb: int, if_damaged: str, only: Collection[str] | None = None
) -> tuple[dict[str, NDArray[Any]], dict[str, bytes]]:
    """Its arrays, and its other files. With `only`, just those arrays."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # zipfile would read a device to its end
            raise BadInput.at(path, None, "is not a file. Give the path of an .npz file.")
        with ZipFile(path) as archive:
            members = [each for each in archive.infolist() if only is None or each.filename[:-4] in only]
            if len(members) > MOST_ARRAYS or sum(each.file_size for each in members) > limit_mb * MEGABYTE:
                message = f"is over the limit of {limit_mb} MB unpacked, or of {MOST_ARRAYS:,} arrays."
                raise BadInput.at(path, None, message)
            arrays, others = {}, {}
            for member in members:
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
                    raise BadZipFile
                with archive.open(member) as stream:
                    if member.filename.endswith(".npy"):
                        arrays[member.filename[:-4]] = _array(path, member, stream)
                    else:
                        others[member.filename] = stream.read(member.file_size)
            return arrays, others
    except OSError as error:
        raise BadInput.at(path, None, f"cannot be read: {error.strerror}.") from None
    except DAMAGE:
        raise BadInput.at(path, None, if_damaged) from None


def _array(path: Path, member: ZipInfo, stream: IO[bytes]) -> NDArray[Any]:
    """`numpy.load` would set memory aside on the word of the array's header."""
    if (read_header := HEADERS.get(np.lib.format.read_magic(stream))) is None:
        raise BadZipFile
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        mend = "Save it as plain numbers and text, as with .astype(str)."
        raise BadInput.at(path, None, f'"{member.filename[:-4]}" holds Python objects. {mend}')
    if not dtype.itemsize or math.prod(shape) * dtype.itemsize != member.file_size - stream.tell():
        raise BadZipFile
    stream.seek(0)
    return np.lib.format.read_array(stream)
