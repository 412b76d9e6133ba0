"""From a path to the array that Rollouts holds: pick the reader by the file's content."""

import lzma
import re
import struct
import zipfile

import numpy as np

from robots.formats import track_files
from robots.replay.reading.qpos_arrays import SavedQpos, read_npy, read_npz
from robots.replay.reading.reading import Reading

# zipfile raises RuntimeError for a password or an unknown compression, and NumPy raises ValueError for missing data.
_DAMAGE = (zipfile.BadZipFile, lzma.LZMAError, struct.error, RuntimeError, ValueError)
_OTHER_STARTS = {
    rb"\x80[\x02-\x05]": "this is a pickle, which is never loaded; save the array with np.save",
    rb"\x89HDF|PAR1|ARROW1|MATLAB \d|SQLite|\{": "this format is not read; save qpos with np.save",
    rb"<|glTF|xof ": "this is not a file of rollouts; they are .npy, .npz or CSV",
}


def read_qpos(reading: Reading) -> SavedQpos:
    path = reading.path
    with reading.guarded(*_DAMAGE):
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
