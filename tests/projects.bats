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

@test "compile_commands.json, with a generated header and a second program" {
    echo 'int main(void) { return 9; }' >app/other.c
    echo 'add_executable(other app/other.c)' >>CMakeLists.txt
    cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    before=$(fingerprint)
    run -1 parrewrite profile --run '{} 1000 0' build/compile_commands.json
    says "several programs"
    patch_of lib/fill.c '/for (int i/i #pragma omp parallel for' >../p.patch
    run -0 parrewrite verify ../p.patch --budget 0.01 --threads 2 --run '{} 1000 0' build/compile_commands.json app/main.c -- -lm
    [ "$(fingerprint)" = "$before" ]
}

@test "each entry of compile_commands.json has its own folder and flags" {
    mkdir -p small/{one,two} && cd small
    echo 'int twice(int); int main(void) { return twice(N) - 6; }' >one/a.c
    printf '#include "two.h"\nint twice(int x) { return N * x; }\n' >two/b.c
    touch two.h
    jq -n '[{directory: "one", file: "a.c", command: "ccache cc \"-DN=(1 + 2)\" -MD -MF a.d -c a.c -o a.o"},
        {directory: "two", file: "b.c", arguments: ["cc", "-I..", "-DN=2", "-c", "./b.c"]}]' >compile_commands.json
    run -0 parrewrite profile --run '{} || kill -9 $$' compile_commands.json
    says "2 functions"
    rm two/b.c
    run -1 parrewrite profile --run '{}' compile_commands.json
    says "two/b.c, which cannot be read"
    echo '[{"file": "one/a.c"}]' >compile_commands.json
    run -1 parrewrite profile --run '{}' compile_commands.json
    says "entry 1 needs a directory"
}
