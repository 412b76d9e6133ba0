#!/usr/bin/env bash
# Create .venv from $PYTHON, or else from the first Python that is new enough. A working one is kept.
set -euo pipefail

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

if is_new_enough .venv/bin/python && .venv/bin/python -c 'import pip' 2>/dev/null; then
    exit 0
fi

candidates=(python3 python3.14 python3.13 python3.12 python3.11 python)
[ -z "${PYTHON:-}" ] || candidates=("$PYTHON")
for python in "${candidates[@]}"; do
    if is_new_enough "$python"; then
        echo "Creating .venv with $("$python" --version)"
        exec "$python" -m venv --clear .venv
    fi
done

echo "Python 3.11 or newer is needed (tried: ${candidates[*]})." >&2
echo "Install it, or name it: make PYTHON=/path/to/python3.12" >&2
exit 1
