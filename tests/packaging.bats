#!/usr/bin/env bats
# configure, install, uninstall, dist, deb and completion.
bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # Out of the tree, make cannot name sources whose path has a space; through this link it has none.
    ln -s "$CUTASK_SOURCE" source
    mkdir place
    cd place || return
}

make_top() {
    env -u MAKEFLAGS make -s -C "$CUTASK_BUILD/.." "$@"
}

@test "configure names each missing package" {
    run -1 env PKG_CONFIG_LIBDIR=/nowhere ../source/configure --with-llvm=/nowhere
    [[ $output == *"libclang-19-dev libomp-19-dev libglib2.0-dev libjansson-dev libigraph-dev"* ]]
    [[ $output == *"dnf install clang-devel libomp-devel glib2-devel"*"conda-forge clangdev llvm-openmp glib"* ]]
    [ ! -e config.mk ]
    run -1 ../source/configure CC=gcc-99 CXX=
    [[ $output == *"gcc-99 g++-99"*gcc-99-plugin-dev* ]]
    run -2 ../source/configure --prefix=relative
    run -2 ../source/configure --no-such-option
}

# A Debian machine with libomp-14-dev if $1 is "other", and without the packages of the test runner. Its apt-get
# logs each call, refuses to remove a package under --no-remove, and serves a libomp made of empty files.
mock_machine() {
    mkdir -p ../bin ../llvm/include/clang-c ../llvm/lib ../deb/DEBIAN
    echo '#define CINDEX_VERSION_MINOR 64' >../llvm/include/clang-c/Index.h
    local lib=../deb/usr/lib/llvm-19/lib doc=../deb/usr/share/doc/libomp-19-dev
    mkdir -p "$lib/clang" "$doc"
    touch "$lib"/{libomp.so.5,libomp.so,libgomp.so,libarcher.so,libomptarget.so} "$doc/copyright"
    printf '%s\n' 'Package: libomp' 'Version: 19' 'Architecture: all' 'Maintainer: x' 'Description: x' >../deb/DEBIAN/control
    dpkg-deb --build ../deb ../libomp.deb
    [ "$1" != other ] || touch ../libomp-14-dev
    cat >../bin/apt-get <<'END'
#!/bin/sh
top=$BATS_TEST_TMPDIR
echo "$*" >>"$top/calls"
case $* in
*download*) cp "$top/libomp.deb" . ;;
*--no-remove*libomp-19-dev*) [ ! -e "$top/libomp-14-dev" ] || exit 100 ;;
*libomp-19-dev*) rm -f "$top/libomp-14-dev" ;;
esac
case $* in
*-y*libomp-19-dev*) touch "$top/llvm/lib/libarcher.so" ;;
esac
END
    cat >../bin/pkg-config <<END
#!/bin/sh
[ "\$*" != "--exists check" ] && exec $(command -v pkg-config) "\$@"
END
    printf '#!/bin/sh\nexec "$@"\n' >../bin/sudo
    chmod +x ../bin/*
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
}

@test "--install-deps keeps the user's libomp, and unpacks ours beside the build" {
    mock_machine other
    ../source/configure --install-deps --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    [ -e ../libomp-14-dev ]
    env -u MAKEFLAGS make -s build/omp.stamp
    [ -f build/lib/cutask/omp/libarcher.so ]
    [ ! -L build/lib/cutask/omp/libarcher.so ]
    [ -z "$(find . -name 'libomptarget*' -o -name '*.deb')" ]
    ../source/configure --install-deps --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    [ "$(grep -c download ../calls)" = 1 ]
}

@test "--install-deps leaves the packages of the tests to make check, and forbids every removal" {
    mock_machine none
    ../source/configure --install-deps --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    grep -q -- '-y .* libomp-19-dev' ../calls
    [ ! -e libomp ]
    run -1 grep -w check ../calls
    run -0 env -u MAKEFLAGS make -n check
    [[ $output == *"packages.sh install check"* ]]
    env -u MAKEFLAGS make -s build/test-packages.stamp
    grep -q 'install check' ../calls
    run -1 grep -v -e --no-remove -e update ../calls
}

@test "without --install-deps, make check installs nothing" {
    mock_machine none
    touch ../llvm/lib/libarcher.so
    ../source/configure --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    env -u MAKEFLAGS make -s build/test-packages.stamp
    [ ! -e ../calls ]
}

@test "configure takes LLVM as Fedora and conda lay it out, and refuses an old libclang" {
    mock_machine none
    mv ../llvm/lib ../llvm/lib64
    touch ../llvm/lib64/{libclang.so,libomp.so,libgomp.so,libarcher.so.bak}
    ../source/configure --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    grep -q 'rpath,.*/llvm/lib64 -lclang' config.mk
    env -u MAKEFLAGS make -s build/omp.stamp
    [ build/lib/cutask/omp/libgomp.so -ef ../llvm/lib64/libomp.so ]
    [ build/lib/cutask/omp/libarcher.so -ef ../llvm/lib64/libarcher.so.bak ]
    sed -i s/64/63/ ../llvm/include/clang-c/Index.h
    run -1 ../source/configure --with-llvm="$BATS_TEST_TMPDIR/llvm" CC="$CC" CXX="$CXX"
    [[ $output == *"too old"*"apt install libclang-19-dev"* ]]
}

@test "configure sets up a build outside the tree" {
    [ -e "$LLVM_DIR/lib/libarcher.so" ] || ln -s "$CUTASK_BUILD/../libomp" libomp
    ../source/configure --with-llvm="$LLVM_DIR" CC="$CC" CXX="$CXX" CFLAGS=-DCHOSEN
    run -0 env -u MAKEFLAGS make build/obj/rewriter/base/arena.c.o
    [[ $output == *-DCHOSEN* ]]
    [ -s build/obj/rewriter/base/arena.c.o ]
}

@test "an installed prefix works by itself, and uninstall leaves no file" {
    run -0 make_top install prefix="$PWD/my prefix"
    advice=$(grep 'export ' <<<"$output" || true)
    echo 'int a[9]; int main(void) { for (int i = 0; i < 9; i++) a[i] = i; }' >x.c
    eval "$CC $(PKG_CONFIG_PATH="my prefix/lib/pkgconfig" pkg-config --cflags --libs cutask) x.c"
    ./a.out
    run -0 "my prefix/bin/parrewrite" report regions
    [[ $output == *main* ]]
    "my prefix/bin/parrewrite" profile --run '{}' x.c
    LD_LIBRARY_PATH="my prefix/lib" $CC -fplugin=cutask.so x.c
    (eval "$advice" && $CC -fplugin=cutask.so x.c)
    [ -s "my prefix/lib/cutask/omp/libarcher.so" ]
    [ -s "my prefix/share/man/man1/parrewrite.1" ]
    [ -s "my prefix/share/doc/cutask/CHANGELOG.md" ]
    make_top uninstall prefix="$PWD/my prefix"
    [ -z "$(find "my prefix" ! -type d)" ]
}

@test "DESTDIR is in no installed path, and the links go with the rest" {
    make_top install-links DESTDIR="$PWD/stage" prefix=/opt/cutask
    grep -qx prefix=/opt/cutask stage/opt/cutask/lib/pkgconfig/cutask.pc
    [ "$(readlink stage/usr/lib/cutask.so)" = /opt/cutask/lib/cutask/cutask.so ]
    make_top uninstall DESTDIR="$PWD/stage" prefix=/opt/cutask
    [ -z "$(find stage ! -type d)" ]
}

@test "the tarball holds every file under version control" {
    git -C "$CUTASK_SOURCE" ls-files --error-unmatch Makefile >/dev/null || skip "not a git checkout"
    make_top dist
    tar -xzf "$CUTASK_BUILD"/cutask-*.tar.gz --strip-components=1
    git -C "$CUTASK_SOURCE" ls-files -z | xargs -0 ls >/dev/null
}

@test "the Debian package puts the plugin where GCC looks" {
    make_top deb
    run -0 dpkg-deb --contents "$CUTASK_BUILD"/cutask_*.deb
    [[ $output == *"./usr/lib/cutask.so -> "* && $output == *"/plugin/cutask.so -> "* ]]
    dpkg-deb --field "$CUTASK_BUILD"/cutask_*.deb Depends | grep -q libclang
}

@test "completion offers commands, their own options and views" {
    # shellcheck source=../packaging/completion.bash
    . "$CUTASK_SOURCE/packaging/completion.bash"
    completions() {
        COMP_WORDS=(parrewrite "$@") COMP_CWORD=$#
        _parrewrite parrewrite "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
    }
    [ "$(completions v)" = "variants verify" ]
    [ "$(completions variants --dr)" = --driver ]
    [ -z "$(completions auto --dr)" ]
    [ "$(completions report d)" = deps ]
    [ "$(completions report --format s)" = sarif ]
}

@test "the manual explains every reason code" {
    sed -n 's/^REASON([A-Z_]*, "\([a-z-]*\)".*/.It Cm \1/p' "$CUTASK_SOURCE/rewriter/legal/reasons.def" >"$BATS_TEST_TMPDIR/codes"
    [ "$(grep -cFxf "$BATS_TEST_TMPDIR/codes" "$CUTASK_SOURCE/man/cutask.7")" = "$(grep -c '^REASON' "$CUTASK_SOURCE/rewriter/legal/reasons.def")" ]
}
