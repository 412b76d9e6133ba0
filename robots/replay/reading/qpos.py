"""From a path to the array that Rollouts holds: pick the reader by the file's content."""

import lzma
import os
import re
import struct
import zipfile

import numpy as np

from robots.formats import track_files
from robots.formats.errors import printable
from robots.formats.files import read_bytes
from robots.replay.reading.qpos_arrays import SavedQpos, read_npy, read_npz
from robots.replay.reading.reading import Reading

_POINTER_BYTES = 1024  # the most that Git LFS or git-annex leaves in a file's place
# zipfile raises RuntimeError for a password or an unknown compression, and NumPy raises ValueError for missing data.
_DAMAGE = (*track_files.STREAM_ERRORS, zipfile.BadZipFile, lzma.LZMAError, struct.error, RuntimeError, ValueError)
_OTHER_STARTS = {
    rb"\x80[\x02-\x05]": "this is a pickle, which is never loaded; save the array with np.save",
    rb"\x89HDF|PAR1|ARROW1|MATLAB \d|SQLite|\{": "this format is not read; save qpos with np.save",
    rb"<|glTF|xof ": "this is not a file of rollouts; they are .npy, .npz or CSV",
}


def read_qpos(reading: Reading) -> SavedQpos:
    path = reading.path
    if not os.path.isfile(path) or path.stat().st_size < _POINTER_BYTES:
        read_bytes(path)  # says what is wrong with a path that is missing, a folder, empty or a pointer
    try:
        start = track_files.start_of(path)
        if start.startswith((b"\x93NUMPY", b"PK")):
            if track_files.is_compressed(path):
                raise reading.error("an array cannot be mapped while it is compressed; unpack it")
            return read_npz(reading) if start.startswith(b"PK") else read_npy(reading)
        if cause := next((why for mark, why in _OTHER_STARTS.items() if re.match(mark, start)), None):
            raise reading.error(cause)
        if track_files.is_array_file(path):
            raise reading.error("this is not a NumPy file; save the array with np.save")
        from robots.replay.reading.qpos_tables import read_qpos_table  # it brings pandas, which is slow to import

        with np.errstate(all="ignore"):  # a number that is too large becomes infinite, which hides its robot
            return read_qpos_table(reading)
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short: {printable(str(error))[:200]}"
        raise reading.error(cause) from error
    except MemoryError:
        raise reading.error("there is not enough memory to read it") from None
