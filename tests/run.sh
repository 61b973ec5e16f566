#!/bin/bash
# Runs Check suites, bats files and TAP scripts, one on each core, and ends with the line "N passed, N failed".
set -u
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# Prints how many tests of a log passed and failed, from TAP lines and from Check's totals.
count() {
    awk '/^ok / && !/# skip/ { good++ }
         /^not ok / { bad++ }
         /^[0-9]+%: Checks: / { good += $3 - $5 - $7; bad += $5 + $7 }
         END { print good + 0, bad + 0 }' "$1"
}

run_suite() {
    local test=$1 start=$SECONDS log status good bad
    log=$(mktemp -p "$logs")
    case $test in
    *.bats) bats --tap --print-output-on-failure "$test" ;;
    *) CK_DEFAULT_TIMEOUT=120 "$test" ;;
    esac >"$log" 2>&1 </dev/null
    status=$?
    read -r good bad < <(count "$log")
    # A crash is a failure, and so is a suite that ran nothing.
    if ((bad == 0)) && { ((status != 0)) || { ((good == 0)) && ! grep -q '^ok ' "$log"; }; }; then
        bad=1
    fi
    exec 9>>"$logs/totals"
    flock 9
    if ((bad > 0)); then
        grep -av '^ok ' "$log"
        echo "FAIL $test: $bad of $((good + bad))"
    else
        grep -a '^ok .*# skip' "$log"
        echo "ok   $test: $good in $((SECONDS - start)) s"
    fi
    echo "$good $bad" >&9
}

export logs
export -f count run_suite
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c "run_suite \"\$1\"" run.sh

awk -v suites=$# '{ passed += $1; failed += $2 }
    END { failed += suites - NR; print passed + 0 " passed, " failed " failed"; exit failed || !passed }' "$logs/totals"
