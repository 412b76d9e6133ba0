"""The program that runs Draco's decoder: `draco_child.py MOST_MEMORY MOST_OUTPUT STREAMS`.

Standard input and output are NumPy arrays in a row. Each array that comes in is a stream. For each there go out its
triangles, its attributes' unique ids, and then each attribute. It imports nothing of ours, so that it starts quickly.
"""

import io
import sys
from contextlib import suppress

import numpy as np

DAMAGED, TOO_LARGE = 3, 4  # exit statuses
_INTEGERS = {2: np.uint8, 4: np.uint16, 6: np.uint32}  # by Draco's data type; DracoPy widens 16 bits to 32


def main(most_memory: int, most_output: int, count: int) -> int:
    import DracoPy

    streams = io.BytesIO(sys.stdin.buffer.read())
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, most_memory)):
            with suppress(ValueError, OSError):  # a lower limit is already set
                resource.setrlimit(kind, (most, most))
    for _ in range(count):
        try:
            mesh = DracoPy.decode(np.load(streams).tobytes())
            found = [each for each in mesh.attributes if each["data"] is not None]
            arrays = [mesh.faces, np.array([each["unique_id"] for each in found], int)]
            arrays += [np.asarray(each["data"], _INTEGERS.get(each["data_type"], np.float32)) for each in found]
        except MemoryError:
            return TOO_LARGE
        except Exception:  # noqa: BLE001 - DracoPy raises several kinds, and plain Exception too
            return DAMAGED
        if (most_output := most_output - sum(array.nbytes for array in arrays)) < 0:
            return TOO_LARGE
        for array in arrays:
            np.save(saved := io.BytesIO(), array)
            sys.stdout.buffer.write(saved.getbuffer())
        sys.stdout.buffer.flush()
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
