// The data that html.c writes into the page, and what the views derive from it.
// The files of this folder are joined into one script, in the order that page.mk gives.
"use strict";

/**
 * @typedef {{file: string, line: number}} Place
 * @typedef {Place & {function: string, share: number}} Region
 * @typedef {Place & {label: ?string, calls: {callee: ?string, at: ?Place}[]}} End
 * @typedef {{code: string, message: string, blocks: boolean, seen: boolean, ends: End[], untested: ?Place,
 *            advice: string}} Reason
 * @typedef {{label: string, lines: number[][], share: number, replicated: boolean, after: number[],
 *            receives: string[]}} Part
 * @typedef {{ratio: number, low: number, high: number, rounds: number}} Speedup
 * @typedef {{kept: boolean, verdict: string, detail: ?string, settings: ?string, unseen: boolean,
 *            local: ?Speedup, whole: ?Speedup}} Trial
 * @typedef {Region & {id: string, kind: string, gain: number, parts: Part[]}} Verdict
 * @typedef {Verdict & {construct: string, evidence: string, assumed: boolean, assumptions: string[],
 *            guards: string[], notes: string[], doubts: Reason[], local: number, patch: string[], trial: ?Trial,
 *            predicted: {threads: number, local: number, program: number}[]}} Suggestion
 * @typedef {Verdict & {reasons: Reason[]}} Blocked
 * @typedef {Suggestion | Blocked} Item
 * @typedef {Region & {loop: boolean, item: ?string, children: MapNode[]}} MapNode
 * @typedef {{name: string, share: number, lines: string[], work: Record<number, number>}} SourceFile
 * @typedef {[kind: string, data: string, sourceFile: number, sourceLine: number, sinkFile: number,
 *            sinkLine: number, loopFile: number, loopLine: number]} Dependence
 * @typedef {{kind: string, title: string, svg: string}} Graph
 */

/**
 * @type {{tool: string, runs: number, partial: boolean, threads: number, speedup: number,
 *         prediction: {speedups: {threads: number, program: number}[], sequential: number, limit: number},
 *         measured: ?{whole: ?Speedup, verified: boolean, notes: string[]}, suggestions: Suggestion[],
 *         blocked: Blocked[], map: MapNode[], graphs: Graph[], files: SourceFile[], deps: Dependence[]}}
 */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Item[]} */
const items = [...report.suggestions, ...report.blocked];

/** The file with the most work; -1 if there is none. */
const hottestFile = report.files.findIndex((file) => report.files.every((other) => other.share <= file.share));

/** @param {Item} item @returns {"parallel" | "doubtful" | "blocked"} */
function verdictOf(item) {
    if ("reasons" in item) return "blocked";
    return item.evidence === "doubtful" && !item.assumed ? "doubtful" : "parallel";
}

/** @param {Item} item @returns {string} */
function headlineOf(item) {
    if ("construct" in item) return item.construct;
    /** @type {Record<string, string>} */
    const headlines = { loop: "sequential loop", dataflow: "no task graph", recursion: "sequential recursion" };
    return headlines[item.kind] ?? `no ${item.kind}`;
}

/** @param {number} share @returns {string} */
function percent(share) {
    if (share > 0 && share < 0.001) return "<0.1%";
    return `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)}%`;
}

/** @param {number} ratio @returns {string} */
function times(ratio) {
    return `${ratio.toFixed(ratio < 10 ? 2 : ratio < 100 ? 1 : 0)}×`;
}

/** @param {number} count @param {string} noun @returns {string} */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} name @returns {number} */
function fileIndex(name) {
    return report.files.findIndex((file) => file.name === name);
}
