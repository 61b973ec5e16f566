// One suggestion or blocked region: its evidence, its obstacles, its patch and its measurements.

/** @type {Record<string, string>} */
const EVIDENCE = {
    proved: "The code shows that this is right for every input.",
    guarded: "A cheap test at run time picks the parallel or the original order.",
    observed: "This rests on what the runs showed. `parrewrite recheck' tests it on new inputs.",
    doubtful: "No run saw a conflict, but the code shows how another input could cause one.",
};

/** @param {Place} place @param {?string} label @returns {HTMLElement} */
function quotation(place, label) {
    const text = report.files[fileIndex(place.file)]?.lines[place.line - 1];
    return html("div", { class: "quotation" }, html("div", {}, placeLink(place), " ", label && prose(label)),
                text !== undefined && html("pre", {}, highlight(text.trim(), { inComment: false })));
}

/** @param {End} end @returns {Child[]} */
function endOf(end) {
    const calls = end.calls.flatMap((call, i) => [
        i ? " → " : "reached through ", call.at ? placeLink(call.at, `${call.callee ?? "a pointer"}() at line ${call.at.line}`) : call.callee,
    ]);
    return [quotation(end, end.label), calls.length > 0 && html("p", { class: "caption" }, calls)];
}

/** @param {Reason} reason @returns {HTMLElement} */
function reasonBlock(reason) {
    const evidence = reason.seen ? "a run saw it" : reason.blocks ? "the code shows it" : "another input could cause it";
    return html("div", { class: `reason ${reason.blocks ? "blocked" : "doubtful"}` },
        html("h3", {}, prose(reason.message)), html("p", { class: "caption" }, `${reason.code}: ${evidence}`),
        reason.ends.flatMap(endOf), reason.untested && quotation(reason.untested, "no run reached this; a further --run should"),
        html("p", {}, html("strong", {}, "Advice. "), prose(reason.advice)));
}

/** @param {Suggestion} suggestion @returns {HTMLElement} */
function evidenceCard(suggestion) {
    const trial = suggestion.trial;
    const facts = [
        ...suggestion.assumptions.map((text) => prose(`It assumes that ${text}.`)),
        ...suggestion.guards.map((text) => ["It runs in parallel if ", html("code", {}, text), "."]),
        ...suggestion.notes.map((text) => prose(`Note: ${text}.`)),
        ...(trial ? [prose(`Trial: ${trial.verdict}${trial.detail ? ` (${trial.detail})` : ""}.`)] : []),
        ...(trial?.settings ? [["Tuning chose ", html("code", {}, trial.settings), "; the patch below has the defaults."]] : []),
        ...(trial?.unseen ? [["Skipping this code leaves the output the same, so the comparison proves nothing."]] : []),
    ];
    return card("Evidence", null, html("p", {}, prose(EVIDENCE[suggestion.evidence])),
                facts.length > 0 && html("ul", {}, facts.map((fact) => html("li", {}, fact))), suggestion.doubts.map(reasonBlock));
}

/** @param {Suggestion} suggestion @returns {HTMLElement} */
function patchCard(suggestion) {
    const assume = suggestion.evidence === "doubtful" ? `--assume ${suggestion.id} ` : "";
    const lines = suggestion.patch.map((line) => {
        const kind = /^(@@|--- |\+\+\+ )/.test(line) ? "faint" : line[0] === "+" ? "added" : line[0] === "-" ? "removed" : null;
        return html("span", { class: kind }, `${line}\n`);
    });
    return card("Patch", `\`parrewrite apply -i ${assume}${suggestion.id}' makes this change.`,
                html("pre", { class: "patch", tabindex: 0 }, lines));
}

/** @param {Item} item @returns {HTMLElement} */
function partsCard(item) {
    const rows = item.parts.map((part, i) => [
        [html("i", { class: `swatch part${i % 6}` }), part.label],
        part.lines.length > 0 && placeLink({ file: item.file, line: part.lines[0][0] }),
        meter(part.share, verdictOf(item)), part.replicated ? "many at once" : "one at a time",
        part.after.map((other) => item.parts[other].label).join(", "), prose(part.receives.join(", ")),
    ]);
    return card(item.kind === "pipeline" ? "Stages" : "Tasks", null,
                table(["Part", "Where", "Work", "Runs", "Waits for", "Receives"], rows));
}

/** @param {Item} item @returns {HTMLElement} */
function concurrencyCard(item) {
    const holder = html("div"), counts = [2, 4, 8];
    const show = (/** @type {number} */ threads) => {
        holder.replaceChildren(concurrencyChart(item, threads));
        buttons.forEach((each, i) => each.setAttribute("aria-pressed", String(counts[i] === threads)));
    };
    const buttons = counts.map((threads) => button(`${threads} threads`, () => show(threads)));
    show(counts.find((threads) => threads >= report.threads) ?? 8);
    return card("Concurrency over time", "Predicted from the work of the parts.", html("p", { class: "choices" }, buttons), holder);
}

/** @param {Item} item @returns {HTMLElement} */
function itemFigures(item) {
    const threads = counted(report.threads, "thread"), work = figure("Work", percent(item.share), "of the program");
    if ("reasons" in item)
        return html("div", { class: "figures" }, work, figure("Without the obstacles", times(item.gain), `whole program, on ${threads}`));
    /** @type {(label: string, speedup: ?Speedup | undefined) => Child} */
    const measured = (label, speedup) =>
        speedup && figure(label, times(speedup.ratio), `median of ${speedup.rounds}, ${times(speedup.low)} to ${times(speedup.high)}`);
    return html("div", { class: "figures" }, work, figure("Predicted", times(item.local), `on ${threads}; program ${times(item.gain)}`),
                measured("Measured here", item.trial?.local), measured("Measured, program", item.trial?.whole));
}

/** @param {Item} item @returns {Child[]} */
function itemCards(item) {
    const parts = item.parts.length ? [partsCard(item), concurrencyCard(item)] : [];
    if ("reasons" in item) return [card("Obstacles", null, item.reasons.map(reasonBlock)), ...parts];
    const curve = speedupChart(item.predicted.map((each) => [each.threads, each.local]), item.trial?.local ?? null);
    return [evidenceCard(item), patchCard(item), ...parts, card("Speedup of this code", "Predicted from work and span.", curve)];
}

/** @param {string} [id] @returns {HTMLElement} */
function detailsView(id) {
    const item = items.find((each) => each.id === id) ?? items[0];
    if (!item) return card("Verdicts", null, html("p", {}, "No loop or task has enough work to be listed."));
    const links = items.map((each) =>
        html("a", { href: `#item/${each.id}`, class: verdictOf(each), "aria-current": each === item ? "true" : null },
             html("span", {}, headlineOf(each)), html("small", {}, `${each.file}:${each.line} · ${percent(each.share)}`)));
    const title = html("h2", { class: "title" }, headlineOf(item), " ", badge(item), html("small", {}, whereCell(item)));
    return html("div", { class: "split" }, html("nav", { class: "list", "aria-label": "Verdicts" }, links),
                html("div", {}, title, itemFigures(item), itemCards(item)));
}
