#!/usr/bin/env bats
# --build, on tests/project, with each build system. Each tree is built first, in a path with a space.
load helpers

setup() {
    cp -r "$CUTASK_SOURCE/tests/project" "$BATS_TEST_TMPDIR/my project"
    cd "$BATS_TEST_TMPDIR/my project" || return
    unset MAKEFLAGS
}

patches() {
    before=$(fingerprint)
    patch_of lib/fill.c '/for (int i/i #pragma omp parallel for' >../p.patch
    run -0 parrewrite verify ../p.patch --budget 0.01 --threads 2 --build "$1" --run "$2 1000 0"
    [ "$(fingerprint)" = "$before" ]
}

@test "Make" {
    make -s
    patches make ./sim
}
@test "CMake with Make" {
    cmake -B build && cmake --build build
    patches 'cmake --build build' build/sim
}
@test "CMake with Ninja, fresh" {
    patches 'cmake -G Ninja -B build && ninja -C build' build/sim
}
@test "Meson" {
    meson setup build && ninja -C build
    patches 'ninja -C build' build/sim
}
@test "autotools" {
    autoreconf -i && ./configure && make
    patches make ./sim
}
