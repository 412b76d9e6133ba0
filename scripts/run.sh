#!/usr/bin/env bash
# Open the window. With no display, render a picture and run a short stress test instead.
set -euo pipefail

PATH="$PWD/.venv/bin:$PATH"

case "${1:-}" in
    render | play | stress | inspect | -h | --help | --version) exec robot-crowd "$@" ;;
esac
if python -c 'import sys, viewer.gl.context; sys.exit(not viewer.gl.context.has_display())'; then
    exec robot-crowd "$@"
fi

echo "There is no display, so this renders a picture and runs a short stress test instead."
mkdir -p out
robot-crowd render "$@" -o out/crowd.png
robot-crowd stress -n 100,1000,10000 --frames 20
echo "The picture is $PWD/out/crowd.png"
