"""The program that runs MuJoCo's compiler: `child.py MODEL RESULT FIELD ...`, in the folder of the staged files.

It saves those fields of the compiled model, or an `error`. It imports nothing of ours, so that it starts quickly.
"""

import sys
from contextlib import suppress

import numpy as np

MOST_MEMORY = 3 * 2**30


def main(model: str, result: str, *fields: str) -> None:
    try:
        import mujoco
    except ImportError as error:
        np.savez(result, missing=str(error))
        return
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        compiled = mujoco.MjModel.from_xml_path(model)
    except (ValueError, RuntimeError, MemoryError, mujoco.FatalError) as error:
        np.savez(result, error=str(error))
        return
    arrays = {field: getattr(compiled, field) for field in fields}
    arrays["names"] = np.frombuffer(compiled.names, np.uint8)
    np.savez(result, **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
