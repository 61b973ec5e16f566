#!/usr/bin/env bats
# parrewrite report and explain, end to end.
bats_require_minimum_version 1.5.0

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$CUTASK_SOURCE/tests/report/mixed.c" .
    parrewrite profile -q --volume --run '{} 5000' mixed.c -- -lm
}

setup() {
    DATA=$CUTASK_SOURCE/tests/report
    cd "$BATS_FILE_TMPDIR" || return
}

json() {
    parrewrite report --threads 2 --format json "$@"
}

line_of() {
    grep -anF -m 1 -- "$1" "${2:-mixed.c}" | cut -d: -f1
}

# The loop whose body starts with this text.
loop_of() {
    echo "mixed.c:$(($(line_of "$1") - 1))"
}

# Profiles one of the listings, which no run reaches, beside an empty main().
cus_of_listing() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$DATA/$1" .
    printf '%s\n' "$2" 'int main(void) { return 0; }' >main.c
    parrewrite profile -q --run '{}' "$1" main.c
    json cus --only "$3" >cus.json
}

@test "two unrelated computations are two CUs with no edge" {
    cus_of_listing listing1.c 'long draw(void *generator, long limit) { return limit; }' get_random_pair
    jq -e '.functions[0] | [.cus[].lines] == [[8, 9, 14], [11, 12, 15]] and .edges == []' cus.json
}

@test "three computations on one cell are three CUs that share two lines" {
    cus_of_listing listing3.c 'void *cells, *counts; float corner[3], delta[3];' rebuild_grid
    jq -e '.functions[0] | [.cus[] | select(.region > 0) | .lines] == [[10, 12, 13], [10, 12, 14], [10, 12, 15]]
           and (.edges | length == 3 and all(.shared > 0 and .affinity > 0))' cus.json
}

# What each section of a function's patch assigns, as "heavy first,second third".
sections_of() {
    parrewrite apply --threads 2 --all --only "$1" |
        awk '/omp section$/ { printf " " } /^[+ ].* = stir/ { printf "%s,", $2 }' | sed 's/, / /g; s/^ //; s/,$//'
}

@test "the affinity decides which statements share a section, and the report shows the cuts" {
    cd "$BATS_TEST_TMPDIR"
    cp "$DATA/affinity.c" .
    parrewrite profile -q --run '{}' affinity.c
    [ "$(sections_of like_first)" = "heavy first,second third" ]
    [ "$(sections_of like_third)" = "heavy first second,third" ]
    local id second
    id=$(json --only like_first | jq -r '.suggestions[0].id')
    second=$(line_of 'second = stir' affinity.c)
    json tasks --only like_first | jq -e --arg id "$id" --argjson line "$second" \
        '.cuts[0] | .suggestion == $id and any(.groups[]; .lines == [$line - 1, $line] and .part == 1)'
    parrewrite report tasks | grep -E " $((second - 1))-$second .* section 2\$"
    parrewrite report tasks --format dot | grep "that became $id"
}

@test "every view as JSON fits the schema, and a damaged one does not" {
    local instances=()
    for view in suggestions prediction regions cus deps tasks flow; do
        json "$view" -o "$view.json"
        instances+=(-i "$view.json")
    done
    jsonschema "${instances[@]}" "$CUTASK_SOURCE/docs/report.schema.json"
    jq 'del(.blocked[0].reasons[0].code)' suggestions.json >damaged.json
    run ! jsonschema -i damaged.json "$CUTASK_SOURCE/docs/report.schema.json"
}

@test "the text names each verdict" {
    run -0 parrewrite report --threads 2
    grep -E "^L.* $(loop_of 'double sum') shade\(\) .*parallel for" <<<"$output"
    grep -E "^$(loop_of 'sin(draw())'): .* stays sequential: .*\`state'" <<<"$output"
    grep -F "Give each iteration its own \`state'" <<<"$output"
    [[ ${lines[1]} =~ ^predicted:\ 1\.[0-9]+x\ on\ 2\ threads,\ .*x\ on\ 16 ]]
    [ "${#lines[@]}" -le 24 ]
    run ! grep -E ' 0\.[0-9]+x' <<<"$output"
    run -0 parrewrite report --threads 2 --all
    grep -E '^L.* is doubtful: ' <<<"$output"
}

@test "regions nest, and dependences name the loop that carries them" {
    json regions --only shade | jq -e '[.functions[0].regions[] | [.kind, .depth]] == [["function", 0], ["loop", 1], ["loop", 2]]'
    json deps | jq -e --arg loop "$(loop_of 'sin(draw())')" \
        'any(.dependences[]; .kind == "RAW" and .data == "state" and "\(.loop.file):\(.loop.line)" == $loop and .sink.via)'
    json deps --only rise | jq -e 'any(.dependences[]; .data == "level" and .scalar)'
}

@test "the prediction grows with the threads, up to the limit that the rest sets" {
    json prediction | jq -e '.prediction | [.speedups[].program] as $all
        | [.speedups[].threads] == [2, 4, 8, 16, 32, 64] and $all == ($all | sort) and $all[0] > 1.2 and $all[0] < 2
          and $all[5] < .limit and $all[5] > 0.8 * .limit'
}

@test "the tasks as XML are those of the JSON" {
    parrewrite report tasks --threads 2 --format xml -o tasks.xml
    [ "$(xmllint --xpath 'count(/TaskList/Task)' tasks.xml)" = "$(json tasks | jq '.tasks | length')" ]
    [[ $(xmllint --xpath 'string(/TaskList/Task[1]/lines)' tasks.xml) == *"1:$(line_of 'sum += sin')"* ]]
}

@test "the first task is the loop that a person would take" {
    cd "$BATS_TEST_TMPDIR"
    while IFS='|' read -r name arguments function statement; do
        cp "$CUTASK_SOURCE/benchsuite/programs/$name.c" .
        parrewrite profile -q --run "{} $arguments" "$name.c" -- -lm
        json tasks | jq -e --arg name "$function" --argjson line "$(line_of "$statement" "$name.c")" \
            '.tasks[0] | .function == $name and any(.lines[]; . == $line) and .share > 0.5'
    done <<'END'
hash|24 1000|hash_all|process(buffers[next]
rotate|80 1|rotate|blend(upper, lower
colour|130 1|convert|clamp(luma)
END
}

@test "explain shows both ends, the call path, the evidence, advice and the gain" {
    run -0 parrewrite explain --threads 2 "$(loop_of 'sin(draw())')"
    [[ ${lines[0]} == *": blocked: "* ]]
    grep -E "obstacle: .*\`state'.*\[[a-z-]+\]$" <<<"$output"
    grep -F -A 1 'state = state * 1664525' <<<"$output" | grep -F '^'
    grep -F "in draw(), from noise() at mixed.c:$(line_of 'sin(draw())')" <<<"$output"
    grep -F 'evidence: a run saw this read after write' <<<"$output"
    grep -E 'advice: .*seed' <<<"$output"
    grep -E 'gain: .* 1\.[0-9]+x as fast on 2 threads' <<<"$output"
}

@test "explain names the branch that a further run should reach" {
    run -0 parrewrite explain "$(loop_of 'exp(in[i])')"
    grep -E "^mixed.c:$(line_of '<b>'):.* a further --run should" <<<"$output"
}

@test "explain takes an ID, a line inside a loop, and code that never ran" {
    id=$(json --only shade | jq -r '.suggestions[0].id')
    parrewrite explain "$id" | grep -F "parrewrite apply $id"
    parrewrite explain "mixed.c:$(line_of 'out[i] = sum'):9" | grep -F "parrewrite apply $id"
    parrewrite explain "mixed.c:$(line_of 'n % 7')" | grep -F 'no run reached this loop'
}

@test "wrong calls are refused, with the cause" {
    while IFS='|' read -r expected cause call; do
        read -ra words <<<"$call"
        run "-$expected" parrewrite "${words[@]}"
        [[ $output == *"$cause"* ]]
    done <<'END'
2|the views are|report loops
2|it has text, json|report deps --format xml
2|say which loop|report loop
2|neither FILE:LINE|explain mixed.c
1|not a source|explain other.c:3
1|no compiled function|explain mixed.c:2
1|no function of that name|report cus --only nothing
1|no loop holds|report loop mixed.c:10
END
}

@test "SARIF has what code scanning requires, with paths from the repository's root" {
    mkdir -p "$BATS_TEST_TMPDIR/repo/"{.git,"my src"}
    cd "$BATS_TEST_TMPDIR/repo/my src"
    printf 'double a[99999];\r\nint main(void)\r\n{\r\n\tfor (int i = 0; i < 99999; i++) a[i] = i / 3.;\r\n}\r\n' >x.c
    parrewrite profile --run '{}' x.c
    parrewrite report --all --format sarif >report.sarif
    jq -e '.runs[0].tool.driver.rules | all(.shortDescription.text and .fullDescription.text and .help.text)' report.sarif
    jq -e '.runs[0].results[0] | .partialFingerprints.primaryLocationLineHash == "aa490f9a4364d587:1" and
        .locations[0].physicalLocation == {artifactLocation: {uri: "my%20src/x.c", uriBaseId: "SRCROOT"},
            region: {startLine: 4, startColumn: 2, endLine: 4, endColumn: 48}}' report.sarif
}

@test "SARIF fixes make the same change as apply" {
    parrewrite report --only shade --format sarif -o report.sarif
    jq -e '.version == "2.1.0" and (.runs[0] | [.results[].ruleId] - [.tool.driver.rules[].id] == [])' report.sarif
    jq -jR --slurp --slurpfile log report.sarif 'reduce ($log[0].runs[0].results[0].fixes[0].artifactChanges[0].replacements
        | reverse[]) as $fix ([scan(".*\n")]; .[$fix.deletedRegion.startLine - 1:$fix.deletedRegion.endLine - 1]
        = [$fix.insertedContent.text]) | .[]' mixed.c >fixed.txt
    parrewrite apply -q "$(jq -r '.runs[0].results[0].partialFingerprints["cutaskId/v1"]' report.sarif)" | patch -o applied.txt mixed.c
    grep -F 'pragma omp' fixed.txt
    cmp fixed.txt applied.txt
    parrewrite report --only noise --format sarif | jq -e '.runs[0].results[0].relatedLocations | length >= 2'
}

@test "every graph is valid DOT, with carried edges marked" {
    for view in suggestions cus tasks flow "loop $(loop_of 'sin(draw())')"; do
        read -ra words <<<"$view"
        parrewrite report "${words[@]}" --format dot | dot -Tplain >graph.txt
        grep -q '^node' graph.txt
    done
    grep -E '^node .* state ' graph.txt
    grep -E '^edge .*carried' graph.txt
}

@test "markup and foreign bytes stay text in DOT, XML, JSON and explain" {
    cd "$BATS_TEST_TMPDIR"
    name='<b>"a" &amp; \N.c'
    { printf '\xef\xbb\xbf' && sed 's/state = state.*/& \/* caf\xe9 \x1b[31m *\//; s/$/\r/' "$DATA/mixed.c"; } >"$name"
    parrewrite profile -q --run '{} 100' "$name" -- -lm
    place=$name:$(line_of 'sin(draw())' "$name")
    parrewrite report loop "$place" | dot -Tjson | jq -e --arg name "$name" 'any(.. | .text? | strings; contains($name))'
    [ "$(parrewrite report tasks --format xml | xmllint --xpath 'string(//File)' -)" = "$name" ]
    [ "$(json | jq -r '.blocked[0].file')" = "$name" ]
    run -0 parrewrite explain "$place"
    [[ $output == *café* && $output != *$'\e'* && $output != *$'\r'* ]]
}

@test "slices recover planted groups, and their number" {
    cd "$BATS_TEST_TMPDIR"
    for groups in 2 3 5; do
        "$DATA/planted.py" "$groups" "$groups" >planted.c
        parrewrite profile -q --volume --run '{}' planted.c
        json flow | jq -e --argjson groups "$groups" \
            '[.slices[] | [.functions[].function | select(. != "main")[:2]] | unique] | length == $groups and all(length == 1)'
    done
    json flow --parts 3 | jq -e '.slices | length == 3'
    parrewrite profile -q --run '{}' planted.c
    run -1 parrewrite report flow
    [[ $output == *--volume* ]]
}

@test "the slices of a loop's flow graph choose the callees that are pulled into it" {
    cd "$BATS_TEST_TMPDIR"
    cp "$DATA/frames.c" .
    parrewrite profile -q --run '{}' frames.c
    run -0 parrewrite explain "frames.c:$(line_of 'for (int t' frames.c)"
    output=$(tr -s ' \n' ' ' <<<"$output")
    [[ $output == *"pull the body of process() into the loop"*"along the slices decode()"*"|"*"encode()"* ]]
}

@test "slices that follow one another in a loop lead to its pipeline" {
    cd "$BATS_TEST_TMPDIR"
    cp "$DATA/chain.c" .
    parrewrite profile -q --volume --run '{}' chain.c
    run -0 parrewrite report flow --parts 2
    [[ $output =~ slices\ [0-9],\ [0-9]\ follow\ one\ another.*P[0-9a-f]+\ runs\ it\ as.*stages ]]
}

@test "a recursion is taken before its short loop, and gets no advice on loop counters" {
    cd "$BATS_TEST_TMPDIR"
    cat >calls.c <<'END'
#include <stdio.h>
static long cells[1 << 14], state;
static void fill(long *part, int count)
{
    if (count <= 16) {
        for (int i = 0; i < count; i++)
            part[i] = (long)i * i % 7 + i % (count + 1);
        return;
    }
    fill(part, count / 2);
    fill(part + count / 2, count - count / 2);
}
static void walk(int depth)
{
    state = state % 1009 * 2 + depth;
    if (depth) {
        walk(depth - 1);
        walk(depth - 1);
    } else if (state == 77)
        fputs("seen\n", stderr);
}
int main(void)
{
    fill(cells, 1 << 14);
    walk(13);
    printf("%ld %ld\n", cells[77], state);
}
END
    parrewrite profile -q --run '{}' calls.c
    run -0 parrewrite apply --all --only fill
    [[ $output == *'omp task'* && $output != *'parallel for'* ]]
    run -0 parrewrite explain --all calls.c:13
    [[ $output == *'advice: '*'each call'* && $output != *counter* && $output != *"\`stdout'"* ]]
}
