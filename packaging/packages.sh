#!/bin/sh
# packages.sh missing MANAGER GROUP...  prints the packages of those groups that this machine lacks.
# packages.sh all MANAGER GROUP...      prints all their packages. MANAGER is apt, dnf or conda.
# packages.sh install GROUP...          installs the missing ones with apt, and never removes a package.
# configure and make run it in the build directory, with CC, CXX and LLVM_DIR set. The file "packages" has
# the groups, and config.log gets each check.
set -eu

# Debian's versions of libomp exclude each other. Where the user has another, ours is unpacked here.
private=libomp
llvm_version=$(printf '%s\n' "$LLVM_DIR" | sed -n 's|^/usr/lib/llvm-\([0-9]*\)/*$|\1|p')
: "${llvm_version:=19}"
libomp=libomp-$llvm_version-dev

fail() {
    printf 'configure: %s\n' "$1" >&2
    exit 1
}

# 0.64 is the interface of libclang 17.
is_new_libclang() {
    [ "$(sed -n 's/^#define CINDEX_VERSION_MINOR //p' "$1")" -ge 64 ]
}

# Whether this machine has the thing that a row asks for.
has() {
    case $1 in
    program) command -v "$2" ;;
    option) "${2%%:*}" --help | grep -F -e "${2#*:}" ;;
    module) pkg-config --exists "$(echo "$2" | sed 's/>=/ >= /')" ;;
    file) ls -d "$2" ;;
    llvm) ls "$LLVM_DIR/$2" ;;
    libclang) is_new_libclang "$LLVM_DIR/$2" ;;
    libomp) ls "$LLVM_DIR"/lib*/"$2"* || ls "$private/lib/$2" ;;
    header) echo "#include <$2>" | $CC -E -o /dev/null - ;;
    compiler) if [ "$2" = c ]; then $CC --version; else $CXX --version; fi ;;
    plugin) ls "$($CC -print-file-name=plugin)/include/$2" ;;
    esac >>config.log 2>&1 </dev/null
}

# list TEST MANAGER GROUP...: prints the package of each row for which TEST fails.
list() {
    test=$1 manager=$2
    shift 2
    suffix=$(printf '%s\n' "$CC" | sed -n 's/.*gcc\(-[0-9]*\)$/\1/p')
    major=$({ $CC -dumpversion 2>/dev/null || echo "${suffix#-}"; } | cut -d. -f1)
    sed "/^#/d; s/@MAJOR@/${major:-12}/; s/@SUFFIX@/$suffix/; s/@LLVM@/$llvm_version/" "$(dirname "$0")/packages" |
        while read -r group kind thing apt dnf conda; do
            case $manager in
            dnf) package=$dnf ;;
            conda) package=$conda ;;
            *) package=$apt ;;
            esac
            case " $* " in
            *" $group "*) $test "$kind" "$thing" || echo "$package" ;;
            esac
        done | awk '!seen[$0]++ { printf " %s", $0 }'
}

# The folder appears whole or not at all.
unpack_libomp() {
    echo "$libomp would remove another version of libomp; unpacking it into $private/ instead"
    scratch=$(mktemp -d "$private.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    (cd "$scratch" && apt-get -q download "$libomp" "libomp5-$llvm_version") || fail "apt-get could not fetch $libomp"
    for archive in "$scratch"/*.deb; do
        dpkg-deb --extract "$archive" "$scratch/root"
    done
    from=$scratch/root/usr/lib/llvm-$llvm_version/lib to=$scratch/$private/lib
    mkdir -p "$to"
    cp -RP "$from/libomp.so.5" "$from/libomp.so" "$from/libgomp.so" "$from/libarcher.so" "$from/clang" "$to"
    cp "$scratch/root/usr/share/doc/$libomp/copyright" "$to"
    mv -T "$scratch/$private" "$private"
}

install_groups() {
    packages=$(list has apt "$@")
    [ -n "$packages" ] || return 0
    command -v apt-get >/dev/null || fail "--install-deps needs apt-get; without that option, configure names what is missing"
    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "--install-deps needs root or sudo, to install:$packages"
        as_root=sudo
    fi
    $as_root apt-get -q update || echo "configure: trying the package lists as they are" >&2
    case "$packages " in
    *" $libomp "*) apt-get --simulate --no-remove install "$libomp" >>config.log 2>&1 || unpack_libomp ;;
    esac
    packages=$(list has apt "$@")
    [ -n "$packages" ] || return 0
    echo "installing$packages"
    # shellcheck disable=SC2086 # one word a package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-remove --no-install-recommends install \
        $packages || fail "apt-get could not install these, or only by removing others:$packages"
}

action=$1
shift
case $action in
missing) list has "$@" ;;
all) list false "$@" ;;
install) install_groups "$@" ;;
*) fail "unknown action '$action'" ;;
esac
