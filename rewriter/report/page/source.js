// The source, with the work of each line, the verdicts, and the dependences of the chosen line.

const KEYWORDS = new Set(("auto bool break case char class const continue default do double else enum extern float for " +
    "goto if inline int long namespace register restrict return short signed sizeof static struct switch template " +
    "typedef typename union unsigned using void volatile while").split(" "));
const TOKEN = /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^\s*#\s*\w+|\w+|[^\w/"']+|./g;
const MOST_DEPENDENCES = 200;

/** @param {string} token @returns {?string} */
function tokenKind(token) {
    if (/^\/[/*]/.test(token)) return "comment";
    if (/^["'\d]./.test(token) || /^\d$/.test(token)) return "literal";
    return KEYWORDS.has(token) || /^\s*#\s*\w/.test(token) ? "keyword" : null;
}

/** @param {string} line @param {{inComment: boolean}} state carried from line to line @returns {Child[]} */
function highlight(line, state) {
    const end = state.inComment ? line.indexOf("*/") : -1;
    const comment = !state.inComment ? "" : end < 0 ? line : line.slice(0, end + 2);
    const tokens = line.slice(comment.length).match(TOKEN) ?? [];
    const last = tokens[tokens.length - 1] ?? "";
    state.inComment = (state.inComment && end < 0) || (last.startsWith("/*") && !last.slice(2).endsWith("*/"));
    return [comment && html("span", { class: "comment" }, comment), ...tokens.map((token) => {
        const kind = tokenKind(token);
        return kind ? html("span", { class: kind }, token) : token;
    })];
}

/** @param {number} file @returns {Map<number, Dependence[]>} by line */
function dependencesIn(file) {
    const byLine = new Map();
    /** @type {(line: number, dependence: Dependence) => void} */
    const add = (line, dependence) => byLine.get(line)?.push(dependence) ?? byLine.set(line, [dependence]);
    for (const dependence of report.deps) {
        const [, , sourceFile, sourceLine, sinkFile, sinkLine] = dependence;
        if (sinkFile === file) add(sinkLine, dependence);
        if (sourceFile === file && (sinkFile !== file || sinkLine !== sourceLine)) add(sourceLine, dependence);
    }
    return byLine;
}

/** @param {Dependence} dependence @param {number} file @param {number} line @returns {HTMLElement} */
function dependenceEntry(dependence, file, line) {
    const [kind, data, sourceFile, sourceLine, sinkFile, sinkLine, loopFile, loopLine] = dependence;
    /** @type {(index: number, at: number) => Child} */
    const link = (index, at) =>
        index < 0 ? "other code" : placeLink({ file: report.files[index].name, line: at }, index === file ? `line ${at}` : undefined);
    /** @type {Record<string, string[]>} */
    const verbs = { RAW: ["written at ", "read at "], WAR: ["read before at ", "overwritten at "],
                    WAW: ["written before at ", "overwritten at "] };
    const other = sinkFile === file && sinkLine === line ? [verbs[kind][0], link(sourceFile, sourceLine)]
                                                         : [verbs[kind][1], link(sinkFile, sinkLine)];
    return html("li", {}, html("span", { class: `badge ${loopLine ? "blocked" : "plain"}` }, kind), " ", html("code", {}, data),
                " ", other, loopLine > 0 && html("small", {}, "carried by the loop at ", link(loopFile, loopLine)));
}

/** @param {number} file @param {number} line @param {Dependence[]} dependences @returns {Child[]} */
function dependencePanel(file, line, dependences) {
    const rank = (/** @type {Dependence} */ each) => (each[0] === "RAW" ? 0 : 2) + (each[7] ? 0 : 1);
    const shown = [...dependences].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_DEPENDENCES);
    const work = report.files[file].work[line];
    const share = work === undefined ? "" : work > 0 ? `${percent(work)} of the work; ` : "no run reached it; ";
    return [html("h2", {}, `Line ${line}`), html("p", { class: "caption" }, share + counted(dependences.length, "dependence")),
            html("ul", {}, shown.map((each) => dependenceEntry(each, file, line))),
            shown.length < dependences.length && html("p", { class: "caption" }, prose("`parrewrite report deps' lists the rest."))];
}

/** @param {Item} item @returns {HTMLElement} */
function verdictBanner(item) {
    const reason = ("reasons" in item ? item.reasons : item.doubts)[0];
    return html("a", { class: `banner ${verdictOf(item)}`, href: `#item/${item.id}` }, html("strong", {}, headlineOf(item)),
                ` · ${percent(item.share)} · `, reason ? prose(reason.message) : `predicted ${times(item.gain)} for the program`);
}

/** @param {number} index @param {Map<number, Dependence[]>} dependences @returns {HTMLElement} */
function listing(index, dependences) {
    const file = report.files[index], state = { inComment: false };
    const verdicts = items.filter((item) => item.file === file.name);
    return html("div", { class: "listing" }, file.lines.flatMap((text, i) => {
        const line = i + 1, work = file.work[line], own = dependences.get(line) ?? [], href = `#source/${index}/${line}`;
        const marks = own.length > 0 && html("a", { href, class: own.some((each) => each[7]) ? "carried" : null,
            "aria-label": `${counted(own.length, "dependence")} at line ${line}` }, String(own.length));
        const row = html("div", { class: work === 0 ? "line unreached" : "line", "data-line": line },
            html("span", { class: "heat", style: work >= 0.005 ? `--share:${100 * work}%` : null }, work >= 0.005 && percent(work)),
            html("span", { class: "marks" }, marks), html("a", { class: "gutter", href, tabindex: -1 }, String(line)),
            html("code", {}, highlight(text, state)));
        return [...verdicts.filter((item) => item.line === line).map(verdictBanner), row];
    }));
}

/** The file on show. It stays while the user moves between its lines.
 * @type {?{index: number, view: HTMLElement, panel: HTMLElement, dependences: Map<number, Dependence[]>}} */
let shownFile = null;

/** @param {number} index @returns {NonNullable<typeof shownFile>} */
function openFile(index) {
    const dependences = dependencesIn(index);
    const order = [...report.files.keys()].sort((a, b) => report.files[b].share - report.files[a].share);
    const chooser = fill(document.createElement("select"), { "aria-label": "File" }, [order.map((i) =>
        html("option", { value: i, selected: i === index ? "" : null }, `${report.files[i].name} (${percent(report.files[i].share)})`))]);
    chooser.addEventListener("change", () => (location.hash = `#source/${chooser.value}`));
    const panel = html("aside", { class: "card panel", "aria-live": "polite", tabindex: -1 });
    const hint = html("span", { class: "caption" }, "A number in the margin opens a line's dependences; it is red if a loop carries one.");
    const view = html("div", { class: "source" }, html("p", { class: "choices" }, chooser, hint), listing(index, dependences), panel);
    return { index, view, panel, dependences };
}

/** @param {string} [fileText] @param {string} [lineText] @returns {HTMLElement} */
function sourceView(fileText, lineText) {
    const index = report.files[Number(fileText)] ? Number(fileText) : hottestFile;
    if (index < 0) return card("Source", null, html("p", {}, "No code of the user's own ran."));
    if (shownFile?.index !== index) shownFile = openFile(index);
    const { view, panel, dependences } = shownFile, work = report.files[index].work;
    const hottest = Object.keys(work).map(Number).reduce((a, b) => (work[b] > (work[a] ?? -1) ? b : a), 1);
    const line = Number(lineText) || items.find((item) => item.file === report.files[index].name)?.line || hottest;
    const own = dependences.get(line) ?? [];
    for (const row of Array.from(view.querySelectorAll(".chosen, .related"))) row.classList.remove("chosen", "related");
    for (const [, , sourceFile, sourceLine, sinkFile, sinkLine] of own.slice(0, MOST_DEPENDENCES))
        for (const [file, other] of [[sourceFile, sourceLine], [sinkFile, sinkLine]])
            if (file === index && other !== line) view.querySelector(`[data-line="${other}"]`)?.classList.add("related");
    view.querySelector(`[data-line="${line}"]`)?.classList.add("chosen");
    panel.replaceChildren();
    fill(panel, {}, dependencePanel(index, line, own));
    return view;
}
