// The first page: the figures, where the work goes, and every verdict.

/** @returns {HTMLElement} */
function keyFigures() {
    const whole = report.measured?.whole;
    const verified = report.measured?.verified ? "same output, no race seen" : "not verified";
    const threads = counted(report.threads, "thread");
    return html("div", { class: "figures" },
        whole ? figure("Measured", times(whole.ratio), `on ${threads}; ${verified}`)
              : figure("Measured", "–", report.measured ? "no change was kept" : "`parrewrite auto' builds and times it"),
        figure("Predicted", times(report.speedup), `on ${threads}`),
        figure("Stays sequential", percent(report.prediction.sequential), "of the work"),
        figure("Limit", times(report.prediction.limit), "on any number of threads"));
}

/** @param {Item} item @returns {Child[]} */
function whereCell(item) {
    return [placeLink(item), " ", html("span", { class: "faint" }, `${item.function}()`)];
}

/** @returns {HTMLElement} */
function suggestionTable() {
    if (!report.suggestions.length) return html("p", {}, "No region that matters can run in parallel as it stands.");
    const tried = report.measured !== null;
    const headings = ["Suggestion", "Where", "Work", "Evidence", "Predicted>", ...(tried ? ["Measured>", "Trial"] : [])];
    return table(headings, report.suggestions.map((each) => [
        html("a", { href: `#item/${each.id}` }, `${each.id} ${each.construct}`), whereCell(each),
        meter(each.share, verdictOf(each)), badge(each), times(each.local),
        ...(tried ? [each.trial?.local ? times(each.trial.local.ratio) : "", each.trial?.verdict] : []),
    ]));
}

/** @returns {HTMLElement} */
function blockedTable() {
    return table(["Obstacle", "Where", "Work", "If it went>"], report.blocked.map((each) => [
        html("a", { href: `#item/${each.id}` }, prose(each.reasons[0]?.message ?? headlineOf(each))), whereCell(each),
        meter(each.share, "blocked"), times(each.gain),
    ]));
}

/** @returns {HTMLElement} */
function speedupCards() {
    const timed = report.suggestions.filter((each) => each.trial?.local);
    const curve = speedupChart(report.prediction.speedups.map((each) => [each.threads, each.program]), report.measured?.whole ?? null);
    return html("div", { class: "columns" },
        card("Speedup of the program", "Predicted from work and span. The dashed line is a perfect speedup.", curve),
        timed.length > 0 && card("Predicted against measured", `Inside each function, on ${counted(report.threads, "thread")}.`,
                                 comparisonChart(timed), legend([["predicted", "predicted"], ["measured", "measured"]])));
}

/** @returns {HTMLElement} */
function summaryView() {
    const notes = [...(report.partial ? ["A run ended early, so its profile is partial."] : []), ...(report.measured?.notes ?? [])];
    const colours = legend([["parallel", "can run in parallel"], ["inside", "runs inside parallel code"],
                            ["doubtful", "doubtful"], ["blocked", "blocked"], ["plain", "no verdict"]]);
    return html("div", {}, keyFigures(), notes.map((note) => html("p", { class: "notice" }, prose(note))),
        card("Where the work goes", "Each call or loop stands above what it runs, and is as wide as its work.", workMap(), colours),
        card("Suggestions", null, suggestionTable()),
        report.blocked.length > 0 && card("What stays sequential", null, blockedTable()),
        speedupCards());
}
