# Shared by `run` and `test`: installs the Debian packages named in $packages, and uv.
root=$(dirname "$(dirname "$(readlink -f "$0")")")

if command -v apt-get >/dev/null; then
    missing=
    for package in $packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        echo "Installing:$missing" >&2
        [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
        $sudo apt-get update -qq >&2
        $sudo env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends $missing </dev/null >&2
    fi
fi

PATH=$PATH:$root/.uv/bin
if ! uv --version >/dev/null 2>&1; then
    python3 -m venv "$root/.uv"
    "$root/.uv/bin/pip" install --quiet uv >&2
fi
