#!/usr/bin/env bash
# Checks on platforms other than the developer's own. Needs .venv and what .ci/system.sh installs,
# on x86-64 Debian 12.
#   .ci/platforms.sh [PART...]    by default all of: oldest emulated bindings builder, and the
#                                 C library's native, tidy, sanitized and crossed
set -euo pipefail
cd "$(dirname "$0")/.."

repository=$PWD
python=${EDGECOUNT_PYTHON:-$repository/.venv/bin/python}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/edgecount-platforms
mapfile -t requirements < <(sed -n '/^dependencies/,/^]/s/^ *"\(.*\)",$/\1/p' pyproject.toml)

pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }
check() { EDGECOUNT_PLATFORMS=$cache "$python" -m pytest -q -rfEs -p no:cacheprovider "$@"; }

# once NAME FUNCTION [INPUT...]: fill $cache/NAME, unless the same code did so from the same input.
once() (
    local folder=$cache/$1 revision
    exec 9>"$folder.lock" && flock 9 # parts run side by side, and share some
    revision=$(cksum <<<"$(declare -f "$2") ${*:3}")
    [[ $(cat "$folder/revision" 2>/dev/null) == "$revision" ]] && return
    rm -rf "$folder" && mkdir -p "$folder"
    (cd "$folder"; "$2")
    echo "$revision" >"$folder/revision"
)

# The commands that docs/jetson.md gives for JetPack 6, short of those that need the device.
jetpack_recipe() { sed -n '/^python3 -m venv --system-site/,/jetpack6/{p;/jetpack6/q}' docs/jetson.md; }

# What JetPack 6 has: Python 3.10, with Ubuntu 22.04's pip, setuptools and packaging on the system.
make_oldest() {
    local candidate prefix=
    for candidate in python3.10 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.10*/bin/python; do
        prefix=$("$candidate" -c 'import ensurepip, sys; print(sys.base_prefix)' 2>/dev/null) && break
    done
    if [[ -z $prefix ]]; then
        prefix=$PWD/conda
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge python=3.10
    fi
    # A system of its own, so that the machine's is left alone.
    mkdir -p system/{bin,lib/python3.10}
    cp "$prefix/bin/python3.10" system/bin/python3
    find "$prefix/lib/python3.10" -mindepth 1 -maxdepth 1 ! -name site-packages \
        -exec ln -st system/lib/python3.10 {} +
    pip --python system/bin/python3 install --no-compile --no-warn-script-location \
        pip==22.0.2 setuptools==59.6.0 packaging==21.3
    local here=$PWD
    (
        cd "$repository"
        jetpack_recipe | sed "s|~/edgecount-env|$here/venv|; /activate/a pip install pip==22.0.2" |
            PATH=$here/system/bin:$PATH PIP_QUIET=1 PIP_NO_COMPILE=0 bash -e
    )
    venv/bin/edgecount count "$repository/tests/fixtures/v1/bundle/self-test-1.png"
    # From here on it runs a checkout, so that it need not be made again for each change.
    pip --python venv/bin/python uninstall --yes edgecount
    pip --python venv/bin/python install --no-compile pytest hypothesis
}

# apt ARCHITECTURE ARGUMENT...: apt-get with lists of its own, which leaves the system alone.
apt() {
    local state=$PWD/apt-$1
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o Acquire::Languages=none \
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" \
        -o "Dir::Cache=$state" -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

make_emulator() {
    apt-get -qq download qemu-user-static 2>/dev/null || {
        apt amd64 update
        apt amd64 download qemu-user-static
    }
    # The package holds some 30 emulators; two are needed.
    tar -x --occurrence --strip-components=3 ./usr/bin/qemu-{aarch64,x86_64}-static \
        < <(dpkg --fsys-tarfile qemu-user-static*.deb 2>/dev/null)
    rm -rf apt-amd64 ./*.deb
}

make_arm_root() {
    local file core
    apt arm64 update
    apt arm64 install --download-only --no-install-recommends python3 libstdc++6 \
        doctest-dev libcli11-dev libpng-dev libssl-dev nlohmann-json3-dev
    for file in apt-arm64/archives/*.deb; do dpkg -x "$file" .; done
    rm -r apt-arm64
    # The linker would follow these links out of the folder.
    find usr/lib -lname '/*' | while read -r file; do ln -sf "$PWD$(readlink "$file")" "$file"; done
    # ONNX Runtime reads this file, and crashes on the x86 one that qemu would pass through.
    mkdir -p proc
    for core in $(seq 0 $(($(nproc --all) - 1))); do
        printf '%s\t: %s\n' processor "$core" Features 'fp asimd fphp asimdhp asimdrdm asimddp' \
            'CPU implementer' 0x41 'CPU architecture' 8 'CPU variant' 0x4 'CPU part' 0xd0b \
            'CPU revision' 1
        echo
    done >proc/cpuinfo
}

make_arm_packages() {
    local version
    version=$(readlink "$cache/arm-root/usr/bin/python3")
    pip wheel --no-deps --wheel-dir wheels pyvips # pure Python, but published only as source
    pip install --no-compile --target . --find-links wheels --only-binary :all: \
        --python-version "${version#python}" \
        --platform=manylinux{2014,_2_26,_2_27,_2_28,_2_34,_2_35}_aarch64 "${requirements[@]}"
}

make_bindings() {
    pip install --no-compile --no-deps --target 8.6 'tensorrt-bindings==8.6.1'
    pip install --no-compile --no-deps --target 10.3 'tensorrt-cu12-bindings==10.3.0'
    pip install --no-compile --no-deps --target 11.4 'tensorrt-cu13-bindings==11.4.*'
}

prepare_arm() {
    once emulator make_emulator &
    once arm-root make_arm_root
    once arm-packages make_arm_packages "${requirements[@]}"
    wait $!
}

source .ci/native.sh

oldest() {
    once oldest make_oldest "$(jetpack_recipe; sed '/^.tool.pytest/q' pyproject.toml; cat hatch_build.py)"
    printf '%s\n' "$repository" "$repository/runtime" \
        >"$cache/oldest/venv/lib/python3.10/site-packages/edgecount.pth"
    "$cache/oldest/venv/bin/python" -m pytest -q -p no:cacheprovider tests/runtime
}
emulated() { prepare_arm; check -s tests/platforms/test_{arm,haswell}.py; }
bindings() { once bindings make_bindings; check tests/platforms/test_tensorrt_bindings.py; }
builder() { check tests/platforms/test_tensorrt_builder.py; }

(($#)) || set -- oldest emulated bindings builder native tidy sanitized crossed
mkdir -p "$cache"
exec 8>"$cache/checkout.lock" && flock 8 # the cache serves one checkout at a time
copy_sources
TIMEFORMAT='%0R s, of which the processor spent %0U s and %0S s in the system'
logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
declare -A jobs
for part; do
    (time "$part") >"$logs/$part" 2>&1 &
    jobs[$part]=$!
done
status=0
for part; do
    outcome=passed
    wait "${jobs[$part]}" || outcome=FAILED status=1
    echo "== $part: $outcome"
    cat "$logs/$part"
done
exit "$status"
