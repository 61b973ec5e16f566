#!/usr/bin/env bats
# Compilers that are not set up as the system's is, and code that depends on how it is compiled.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >x.c <<'END'
#include <stdio.h>
#include <limit.h>
static double a[LIMIT];
int main(void)
{
#ifdef __LZCNT__
    for (int i = 0; i < LIMIT; i++)
        a[i] = i / 7. + 1. / (i + 1);
#else
    for (int i = 1; i < LIMIT; i++)
        a[i] = a[i - 1] + 1;
#endif
    printf("%g\n", a[LIMIT / 2]);
}
END
    mkdir module
    echo 'enum { LIMIT = 400000 };' >module/limit.h
    export CPATH=$PWD/module
}

@test "libclang reads the code with GCC's folders and feature macros" {
    [ "$(uname -m)" = x86_64 ] || skip "the flag is one of x86-64"
    parrewrite profile --run '{}' x.c -- -mlzcnt
    unset CPATH
    CUTASK_COMPILE_CHECK=1 run -0 parrewrite apply --all
    says '+    #pragma omp parallel for' || says '+#pragma omp parallel for'
    [[ $output != *"was not compiled"* ]]
}

@test "a GCC that reads its own specs first gets cutask's flags, and keeps its own" {
    own=$(dirname "$(realpath "$("$CC" -print-libgcc-file-name)")")
    moved=$PWD/moved/lib/gcc/${own#*/lib/gcc/}
    mkdir -p "$moved"
    ln -s "$own"/* "$moved"
    ln -s "${own%/lib/gcc/*}"/{libexec,include,bin,x86_64-*} moved
    ln -sfn "$("$CC" -print-prog-name=cc1 | xargs dirname)"/* "$moved"
    { cat "$moved/specs" 2>/dev/null || "$CC" -dumpspecs; } >specs
    printf '*cpp:\n+ -DFROM_SPECS=0\n\n' >>specs
    mv specs "$moved/specs"
    echo 'int given = FROM_SPECS;' >>x.c
    GCC_EXEC_PREFIX=$PWD/moved/lib/gcc/ parrewrite profile --build "$CC x.c" --run ./a.out
    run -0 parrewrite report regions
    says main
}

@test "a build with another compiler is told which one to use" {
    mkdir bin
    ln -s "$(command -v clang-19)" bin/cc
    PATH=$PWD/bin:$PATH run -1 parrewrite profile --build 'cc x.c' --run ./a.out
    says "bin/cc here, which is not the GCC that built cutask" "CC=$CC"
}

@test "a race check that did not run is no evidence" {
    patch_of x.c '/for (int i = 1/i #pragma omp parallel for' >p.patch
    sed -i 's/a\[i - 1\] + 1/i/' x.c p.patch
    run -1 parrewrite verify p.patch --threads 2 --build "$CC x.c" --run 'printenv TSAN_OPTIONS >/dev/null && echo 200000 || ./a.out'
    says "the race check could not run"
}
