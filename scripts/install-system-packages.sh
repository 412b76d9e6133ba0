#!/usr/bin/env bash
# On Debian and Ubuntu, install whichever system packages are missing, and any named as arguments.
set -euo pipefail

command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || exit 0

packages=(
    libgl1 libegl1 libglx-mesa0 libegl-mesa0 libgl1-mesa-dri  # OpenGL, with a display or without
    libx11-6 libxext6 libfontconfig1 libglu1-mesa             # loaded by pyglet and imgui-bundle
    xvfb xauth xdotool                                        # the tests of the real window
    "$@"
)
if [ ! -x .venv/bin/python ] && ! "${PYTHON:-python3}" -c 'import ensurepip, venv' 2>/dev/null; then
    packages+=(python3-venv)
fi

missing=()
for package in "${packages[@]}"; do
    status=$(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null || true)
    [[ " $status" == *" installed "* ]] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing system packages: ${missing[*]}"
as_root apt-get update -qq || true  # one unreachable source need not stop the install
if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
    # Not fatal: a desktop usually has all that the window needs, and the program names what it lacks.
    echo "They could not be installed; carrying on. As root, run: apt-get install ${missing[*]}" >&2
fi
