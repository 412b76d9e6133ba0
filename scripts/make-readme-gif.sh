#!/usr/bin/env bash
# Render the animation that opens the README. The clip lasts two seconds, so it loops. Keep it under 3 MB.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/robot-crowd render -n 10000 --seed 4 --clip dance --eye=1.4,3.0,112.6 --target=-1.2,0.5,103 \
    --size 736x320 --duration 2 --fps 15 -o docs/crowd.gif
