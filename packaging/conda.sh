#!/bin/sh
# conda.sh FOLDER [PACKAGE]...: makes a conda environment in FOLDER with all that cutask needs, and builds and
# installs cutask there. It needs no root. A further package, such as gcc=15, picks a version.
set -eu

fail() {
    printf 'conda.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

[ $# -gt 0 ] || fail "name a folder for the environment, as in: $0 ~/cutask gcc=15" 2
source=$(cd "$(dirname "$0")/.." && pwd)
folder=$(realpath -m -- "$1")
shift
conda=$(command -v micromamba || command -v mamba || command -v conda) || fail "none of micromamba, mamba and conda is here"

# To create an environment would empty one that is there.
action=create
[ ! -d "$folder/conda-meta" ] || action=install
[ $action = install ] || [ -z "$(ls -A "$folder" 2>/dev/null)" ] || fail "$folder holds files, and is no conda environment"
# shellcheck disable=SC2046 # one word a package
"$conda" $action --yes --prefix "$folder" --override-channels --channel conda-forge \
    $(CC=gcc LLVM_DIR=$folder "$source/packaging/packages.sh" all conda build run) "$@"

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cd "$build"
# Through a link, the sources have a path that make can name.
ln -s "$source" source
export PATH="$folder/bin:$PATH"
source/configure --prefix="$folder" --with-llvm="$folder" CC="$folder/bin/gcc" CXX="$folder/bin/g++" \
    PKG_CONFIG_PATH="$folder/lib/pkgconfig"
make --silent --jobs "$(nproc)" install
echo "next: activate the environment, or call $folder/bin/parrewrite"
