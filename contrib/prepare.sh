# Shared by `run` and `test`.
root=$(dirname "$(dirname "$(readlink -f "$0")")")

# Those that uv and the Python packages need come on top of the ones named.
install_packages() {
    command -v apt-get >/dev/null || return 0
    set -- ca-certificates python3-venv "$@"
    # pywayland has wheels for x86-64 only.
    [ "$(uname -m)" = x86_64 ] ||
        set -- "$@" gcc libc6-dev python3-dev libwayland-dev wayland-protocols pkgconf
    missing=
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    echo "Installing:$missing" >&2
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    # Without --no-remove, apt would replace the user's sound server unasked.
    $sudo sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-remove --no-install-recommends $missing" </dev/null >&2 && return
    echo "That failed. As root, run: apt-get install --no-install-recommends$missing" >&2
    return 1
}

sync_environment() {
    PATH=$PATH:$root/.uv/bin
    if ! uv --version >/dev/null 2>&1; then
        python3 -m venv "$root/.uv" >&2
        "$root/.uv/bin/pip" install --quiet uv >&2
    fi
    # uv finds or fetches the Python of .python-version: onnxruntime has no wheels for a later one.
    UV_PROJECT_ENVIRONMENT=$root/.venv uv sync --project "$root" --inexact --compile-bytecode "$@"
}
