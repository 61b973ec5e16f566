#!/usr/bin/env bats
# Runs the commands of docs/tutorial.md, and looks for the lines that it shows.
load helpers

# Predictions and IDs move with the compiler, so only their shape counts.
shape() {
    sed -E 's/[0-9.]+(x|%)/N\1/g; s/\bL[0-9a-f]{4}\b/ID/g; s/ +/ /g'
}

@test "the tutorial's commands work, and print what it shows" {
    cd "$BATS_TEST_TMPDIR"
    cp "$CUTASK_SOURCE/docs/orbit.c" .
    local line command commands=0 id
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            command=${line#'$ '}
            [[ $command != *'apply L'* ]] || id=$(parrewrite report --format json | jq -r '.suggestions[0].id')
            # What `auto` says depends on the machine's speed and load.
            [[ $command != *' auto '* ]] || command+=' --budget 3'
            run -0 sh -c "${command/apply L????/apply ${id-}}" </dev/null
            commands=$((commands + 1))
        elif [[ $line != ... && $command != *' auto '* ]]; then
            shape <<<"$output" | grep -qxF -- "$(shape <<<"$line")" || { echo "\`$command' lacks: $line" && false; }
        fi
    done < <(awk '/^```/ { inside = /console/; next } inside' "$CUTASK_SOURCE/docs/tutorial.md")
    ((commands >= 9))
}
