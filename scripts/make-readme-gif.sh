#!/usr/bin/env bash
# Render the README's animations. The dance lasts two seconds, so it loops. Keep it under 3 MB, and the others under 1.5.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/robot-crowd render -n 10000 --seed 4 --clip dance --eye=1.4,3.0,112.6 --target=-1.2,0.5,103 \
    --size 736x320 --duration 2 --fps 15 -o docs/crowd.gif

data=$(mktemp -d)
trap 'rm -r "$data"' EXIT
.venv/bin/python scripts/simulate-door.py "$data"
.venv/bin/robot-crowd play "$data/door.csv" --walls "$data/door.wkt" --trails 3 --start 13 --duration 3.2 \
    --size 736x280 --fps 12.5 -o docs/door.gif

.venv/bin/python scripts/simulate-trot.py "$data/qpos.npy"
.venv/bin/robot-crowd play "$data/qpos.npy" --character docs/quadruped.xml --data-fps 50 --start 3 --duration 1.6 \
    --eye=12,2,14 --target=8,0,9.5 --size 736x280 --fps 12.5 -o docs/trot.gif
