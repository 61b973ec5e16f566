#!/bin/bash
# Runs Check suites, bats files and TAP scripts, and ends with the line "N passed, N failed".
set -u
log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0

# Prints how many tests of the log passed and failed, from TAP lines and from Check's totals.
count() {
    awk '/^ok / && !/# skip/ { good++ }
         /^not ok / { bad++ }
         /^[0-9]+%: Checks: / { good += $3 - $5 - $7; bad += $5 + $7 }
         END { print good + 0, bad + 0 }' "$log"
}

for test in "$@"; do
    start=$SECONDS
    case $test in
    *.bats) bats --tap --print-output-on-failure "$test" ;;
    *) CK_DEFAULT_TIMEOUT=120 "$test" ;;
    esac >"$log" 2>&1 </dev/null
    status=$?
    read -r good bad < <(count)
    # A crash is a failure, and so is a suite that ran nothing.
    if ((bad == 0)) && { ((status != 0)) || { ((good == 0)) && ! grep -q '^ok ' "$log"; }; }; then
        bad=1
    fi
    if ((bad > 0)); then
        grep -av '^ok ' "$log"
        echo "FAIL $test: $bad of $((good + bad))"
    else
        grep -a '^ok .*# skip' "$log"
        echo "ok   $test: $good in $((SECONDS - start)) s"
    fi
    passed=$((passed + good)) failed=$((failed + bad))
done

echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
