#!/usr/bin/env bats
# What release 0.1.0 stored still opens. That release wrote the files in stored/0.1.0; only the paths in the
# profile were replaced afterwards.
load helpers

# Stores an old profile, for the sources in the current directory.
restore_profile() {
    python3 - "$OLD/$1" >.cutask/runs/1-1700000000.000000000-host-100.jsonl <<'END'
import functools, json, os, sys
*lines, _ = open(sys.argv[1]).readlines()
text = "".join(lines).replace("@PROJECT@", json.dumps(os.getcwd())[1:-1])
checksum = functools.reduce(lambda total, byte: (total * 257 + byte) % 2**32, text.encode(), 0)
print(text + '{"t":"end","checksum":%d}' % checksum)
END
}

setup() {
    OLD=$CUTASK_SOURCE/tests/stored/0.1.0
    mkdir -p "$BATS_TEST_TMPDIR/project/.cutask/"{runs,undo}
    cd -P "$BATS_TEST_TMPDIR/project" || return
    cp "$OLD/sim.c" .
    restore_profile profile.jsonl
}

@test "an old profile gives its dependences, its suggestion under the same ID, and a right patch" {
    run -0 parrewrite report
    says '1 run' 'L2ec1' 'fill()' 'proved'
    run -0 parrewrite explain sim.c:19
    says carried-value out
    parrewrite apply L2ec1 -i
    grep -q 'pragma omp parallel for' sim.c
    "${CC:-gcc}" -fopenmp sim.c -o patched
    "${CC:-gcc}" "$OLD/sim.c" -o original
    [ "$(OMP_NUM_THREADS=3 ./patched 77)" = "$(./original 77)" ]
}

@test "an old C++ profile gives no sections around an initializer that it cannot place" {
    cp "$OLD/boxes.cc" .
    restore_profile boxes.jsonl
    run -0 parrewrite report --all
    says 'apart()' '2 sections'
    run -0 parrewrite report --format json --only boxed
    jq -e '.suggestions == []' <<<"$output"
}

@test "an old profile merges with a new run" {
    eval "${CC:-gcc} -O2 $(pkg-config --cflags --libs cutask) sim.c"
    ./a.out 5
    run -0 parrewrite report
    says '2 runs' 'fill()'
}

@test "an old undo record takes its edit back" {
    cp "$OLD/patched.c" sim.c
    cp "$OLD/undo.json" .cutask/undo/1.json
    parrewrite undo
    cmp sim.c "$OLD/sim.c"
}

@test "old measurements show in the page" {
    cp "$OLD/measurements.json" .cutask
    run -0 parrewrite report --format html
    says 'others used the processors while it was timed'
}

@test "an old log of a study opens, and keeps its runs" {
    mkdir study
    cp "$OLD/study.jsonl" study/runs.jsonl
    cp "$OLD/third.c" "$OLD/driver.c" .
    run -0 parrewrite variants third.c --driver driver.c --sizes 1 --threads 1 --repeat 1 --out study
    says winner
    cmp -n "$(wc -c <"$OLD/study.jsonl")" study/runs.jsonl "$OLD/study.jsonl"
}
