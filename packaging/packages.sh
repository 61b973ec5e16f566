#!/bin/sh
# packages.sh missing GROUP...  prints the Debian packages of those groups that this machine lacks.
# packages.sh install GROUP...  installs them, and never removes a package.
# configure and make run it in the build directory, with CC, CXX and LLVM_DIR set. The file "packages" has
# the groups, and config.log gets each check.
set -eu

# Debian's versions of libomp exclude each other. Where the user has another, ours is unpacked here.
private=libomp
libomp=libomp-19-dev libomp_runtime=libomp5-19

fail() {
    printf 'configure: %s\n' "$1" >&2
    exit 1
}

# Whether this machine has the thing that a row asks for.
has() {
    case $1 in
    program) command -v "$2" ;;
    option) "${2%%:*}" --help | grep -F -e "${2#*:}" ;;
    module) pkg-config --exists "$2" ;;
    file) ls -d "$2" ;;
    llvm) ls "$LLVM_DIR/$2" ;;
    libomp) ls "$LLVM_DIR/$2" || ls "$private/$2" ;;
    header) echo "#include <$2>" | $CC -E -o /dev/null - ;;
    compiler) if [ "$2" = c ]; then $CC --version; else $CXX --version; fi ;;
    plugin) ls "$($CC -print-file-name=plugin)/include/$2" ;;
    esac >>config.log 2>&1 </dev/null
}

missing() {
    suffix=$(printf '%s\n' "$CC" | sed -n 's/.*gcc\(-[0-9]*\)$/\1/p')
    major=$({ $CC -dumpversion 2>/dev/null || echo "${suffix#-}"; } | cut -d. -f1)
    sed "/^#/d; s/@MAJOR@/${major:-12}/; s/@SUFFIX@/$suffix/" "$(dirname "$0")/packages" |
        while read -r group package kind thing; do
            case " $* " in
            *" $group "*) has "$kind" "$thing" || printf ' %s' "$package" ;;
            esac
        done
}

# The folder appears whole or not at all.
unpack_libomp() {
    echo "$libomp would remove another version of libomp; unpacking it into $private/ instead"
    scratch=$(mktemp -d "$private.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    (cd "$scratch" && apt-get -q download "$libomp" "$libomp_runtime") || fail "apt-get could not fetch $libomp"
    for archive in "$scratch"/*.deb; do
        dpkg-deb --extract "$archive" "$scratch/root"
    done
    from=$scratch/root/usr/lib/llvm-19/lib to=$scratch/$private/lib
    mkdir -p "$to"
    cp -RP "$from/libomp.so.5" "$from/libomp.so" "$from/libgomp.so" "$from/libarcher.so" "$from/clang" "$to"
    cp "$scratch/root/usr/share/doc/$libomp/copyright" "$to"
    mv -T "$scratch/$private" "$private"
}

install_groups() {
    packages=$(missing "$@")
    [ -n "$packages" ] || return 0
    command -v apt-get >/dev/null || fail "--install-deps needs apt-get; install the like of:$packages"
    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "--install-deps needs root or sudo, to install:$packages"
        as_root=sudo
    fi
    $as_root apt-get -q update || echo "configure: trying the package lists as they are" >&2
    case "$packages " in
    *" $libomp "*) apt-get --simulate --no-remove install "$libomp" >>config.log 2>&1 || unpack_libomp ;;
    esac
    packages=$(missing "$@")
    [ -n "$packages" ] || return 0
    echo "installing$packages"
    # shellcheck disable=SC2086 # one word a package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-remove --no-install-recommends install \
        $packages || fail "apt-get could not install these, or only by removing others:$packages"
}

action=$1
shift
case $action in
missing) missing "$@" ;;
install) install_groups "$@" ;;
*) fail "unknown action '$action'" ;;
esac
