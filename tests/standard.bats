#!/usr/bin/env bats
# The C++ library by its interface. All tests share one profile, since C++ is slow to compile.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$BATS_TEST_DIRNAME/standard/loops.cc" .
    parrewrite profile -q --run '{}' loops.cc -- -std=c++17 -O0
    parrewrite report --all --format=json -o report.json
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# Prints the line of the first loop, or call of an algorithm, after each comment that is this word.
marked() {
    awk -v mark="// $1" '$0 == mark { open = 1 } open && /for \(|(for_each|transform|accumulate|count_if)\(/ { print NR; open = 0 }' loops.cc
}

# Prints the lines of the loops whose evidence matches a pattern.
loops_with() {
    python3 -c 'import json, re, sys
for s in json.load(open("report.json"))["suggestions"]:
    if s["kind"] == "loop" and re.fullmatch(sys.argv[1], s["evidence"]):
        print(s["line"])' "$1"
}

@test "loops over the library's containers, streams, generators and pointers are parallel" {
    [ "$(marked parallel | wc -l)" -ge 10 ]
    run -1 grep -vxFf <(loops_with 'proved|guarded|observed') <(marked parallel)
}

@test "what aliases, callbacks and destructors share keeps a loop sequential" {
    [ "$(marked sequential | wc -l)" -ge 30 ]
    run -1 grep -xFf <(loops_with 'proved|guarded|observed') <(marked sequential)
    python3 -c 'import json
assert not [s for s in json.load(open("report.json"))["suggestions"]
            if s["function"] == "both_ends" and s["evidence"] != "doubtful"]'
}

@test "the report names nothing of the library's insides" {
    run -1 grep -E '"(message|variable|file|callee)": .*(_M_|__[a-z]|/include/)' report.json
    grep -q "\`total' is written at loops.cc" report.json
}

@test "the patched program prints the same on several threads, also where rare values occur" {
    parrewrite apply -q --all -o all.patch
    patch -s -o patched.cc loops.cc all.patch
    g++ -std=c++17 -fopenmp patched.cc -o patched
    [ "$(OMP_NUM_THREADS=3 ./patched)" = "$(OMP_NUM_THREADS=1 ./patched)" ]
    [ "$(OMP_NUM_THREADS=3 ./patched rare)" = "$(OMP_NUM_THREADS=1 ./patched rare)" ]
}
