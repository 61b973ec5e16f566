// The map of the work, and the charts of speedup and of concurrency.

const MAP_ROW = 28;

/** @param {MapNode} node @param {string} kind @param {string} position @returns {HTMLElement} */
function mapCell(node, kind, position) {
    const name = node.loop ? `loop at line ${node.line}` : `${node.function}()`;
    const file = fileIndex(node.file);
    const href = node.item ? `#item/${node.item}` : file < 0 ? null : `#source/${file}/${node.line}`;
    const title = `${name}, ${node.file}:${node.line}: ${percent(node.share)} of the work`;
    const attributes = { class: kind, style: position, href, title, tabindex: node.share < 0.02 ? -1 : null };
    return html("a", attributes, html("span", {}, name, " ", html("small", {}, percent(node.share))));
}

/** Callers and outer loops stand above what they run. @returns {HTMLElement} */
function workMap() {
    const map = html("div", { class: "map" });
    let rows = 0;
    /** @type {(nodes: MapNode[], left: number, room: number, row: number, inside: boolean) => void} */
    const place = (nodes, left, room, row, inside) => {
        const scale = Math.min(1, room / nodes.reduce((sum, node) => sum + node.share, 0));
        for (const node of [...nodes].sort((a, b) => b.share - a.share)) {
            const item = items.find((each) => each.id === node.item);
            const own = item ? verdictOf(item) : "plain";
            const width = node.share * scale;
            const position = `left:${100 * left}%;width:${100 * width}%;top:${row * MAP_ROW}px`;
            map.append(mapCell(node, inside && own !== "parallel" ? "inside" : own, position));
            place(node.children, left, width, row + 1, inside || own === "parallel");
            rows = Math.max(rows, row + 1);
            left += width;
        }
    };
    place(report.map, 0, 1, 0, false);
    map.style.height = `${rows * MAP_ROW}px`;
    return map;
}

/**
 * Both axes are logarithmic, so a perfect speedup is the diagonal.
 * @param {[threads: number, speedup: number][]} predicted @param {?Speedup} measured @returns {SVGElement}
 */
function speedupChart(predicted, measured) {
    const best = Math.max(2, measured?.high ?? 1, ...predicted.map(([, speedup]) => speedup));
    const worst = Math.max(1 / 8, Math.min(1, measured?.low ?? 1, ...predicted.map(([, speedup]) => speedup)));
    const top = Math.ceil(Math.log2(best)), bottom = Math.floor(Math.log2(worst));
    const x = (/** @type {number} */ threads) => 48 + Math.min(Math.log2(threads), 6) * 70;
    const y = (/** @type {number} */ speedup) => 190 - ((Math.log2(Math.max(speedup, worst)) - bottom) / (top - bottom)) * 165;
    const label = predicted.map(([threads, speedup]) => `${times(speedup)} on ${threads} threads`).join(", ");
    const chart = svg("svg", { class: "chart", viewBox: "0 0 500 230", role: "img", "aria-label": `Predicted: ${label}` });
    for (let power = bottom; power <= top; power++)
        chart.append(svg("path", { class: "grid", d: `M48 ${y(2 ** power)}H468` }),
                     svg("text", { x: 40, y: y(2 ** power) + 4, "text-anchor": "end" }, `${2 ** power}×`));
    for (let threads = 1; threads <= 64; threads *= 2)
        chart.append(svg("text", { x: x(threads), y: 208, "text-anchor": "middle" }, String(threads)));
    const curve = predicted.map(([threads, speedup]) => `L${x(threads)} ${y(speedup)}`).join("");
    chart.append(svg("text", { x: 258, y: 226, "text-anchor": "middle" }, "threads"),
                 svg("path", { class: "ideal", d: `M${x(1)} ${y(1)}L${x(2 ** top)} ${y(2 ** top)}` }),
                 svg("path", { class: "curve", d: `M${x(1)} ${y(1)}${curve}` }));
    for (const [threads, speedup] of predicted)
        chart.append(svg("circle", { class: "predicted", cx: x(threads), cy: y(speedup), r: 3.5 }),
                     svg("text", { class: "value", x: x(threads), y: y(speedup) - 10, "text-anchor": "middle" }, times(speedup)));
    if (measured) {
        const at = x(report.threads);
        chart.append(svg("path", { class: "range", d: `M${at} ${y(measured.low)}V${y(measured.high)}` }),
                     svg("circle", { class: "measured", cx: at, cy: y(measured.ratio), r: 5 }),
                     svg("text", { class: "value", x: at + 10, y: y(measured.ratio) + 16 }, `${times(measured.ratio)} measured`));
    }
    return chart;
}

/** Two bars for each suggestion that was timed.
 * @param {Suggestion[]} timed @returns {HTMLElement} */
function comparisonChart(timed) {
    const most = Math.max(report.threads, ...timed.map((each) => each.trial?.local?.ratio ?? 0));
    /** @type {(kind: string, ratio: number) => HTMLElement} */
    const bar = (kind, ratio) => html("div", {}, html("i", { class: kind, style: `width:${(80 * ratio) / most}%` }), times(ratio));
    return html("div", { class: "comparison" }, timed.flatMap((each) => [
        html("a", { href: `#item/${each.id}` }, `${each.id} ${each.function}()`),
        html("div", {}, bar("predicted", each.local), bar("measured", each.trial?.local?.ratio ?? 0)),
    ]));
}

/** @typedef {{part: number, thread: number, start: number, end: number}} Slot */

/**
 * Runs the parts on some threads, each as early as it can. A pipeline runs several items through its stages,
 * and a stage that is not replicated takes them in order.
 * @param {Part[]} parts @param {number} rounds @param {number} threads @returns {Slot[]}
 */
function schedule(parts, rounds, threads) {
    const jobs = Array.from({ length: rounds * parts.length }, (_, job) => job);
    const partOf = (/** @type {number} */ job) => parts[job % parts.length];
    /** @type {Map<number, Slot>} */
    const done = new Map();
    const free = Array.from({ length: threads }, () => 0);
    const readyAt = (/** @type {number} */ job) => {
        const index = job % parts.length;
        const before = partOf(job).after.filter((part) => part !== index).map((part) => job - index + part);
        if (job >= parts.length && !partOf(job).replicated) before.push(job - parts.length);
        return Math.max(Math.min(...free), ...before.map((other) => done.get(other)?.end ?? Infinity));
    };
    while (jobs.length) {
        const job = jobs.reduce((best, other) => (readyAt(other) < readyAt(best) ? other : best));
        const start = Number.isFinite(readyAt(job)) ? readyAt(job) : Math.max(...free);
        const thread = free.findIndex((time) => time <= start);
        free[thread] = start + partOf(job).share;
        done.set(job, { part: job % parts.length, thread, start, end: free[thread] });
        jobs.splice(jobs.indexOf(job), 1);
    }
    return [...done.values()];
}

/** What each thread does, and below it how many are busy.
 * @param {Verdict} plan @param {number} threads @returns {SVGElement} */
function concurrencyChart(plan, threads) {
    const rounds = plan.kind === "pipeline" ? 12 : 1;
    const slots = schedule(plan.parts, rounds, threads);
    const total = Math.max(1e-9, ...slots.map((slot) => slot.end));
    const x = (/** @type {number} */ time) => 70 + (time / total) * 720;
    const floor = threads * 26 + 74;
    const chart = svg("svg", { class: "chart timeline", viewBox: `0 0 800 ${floor + 24}`, role: "img",
                               "aria-label": `On average ${(rounds / total).toFixed(2)} of ${threads} threads are busy` });
    for (let thread = 0; thread < threads; thread++)
        chart.append(svg("text", { x: 0, y: thread * 26 + 16 }, `thread ${thread + 1}`));
    for (const slot of slots) {
        const width = x(slot.end) - x(slot.start), label = plan.parts[slot.part].label;
        chart.append(svg("rect", { class: `part${slot.part % 6}`, x: x(slot.start), y: slot.thread * 26, rx: 3,
                                   width: Math.max(width - 1, 1), height: 23 }, svg("title", {}, label)));
        if (width > 7 * label.length + 8)
            chart.append(svg("text", { class: "value", x: x(slot.start) + 6, y: slot.thread * 26 + 16 }, label));
    }
    const moments = [...new Set(slots.flatMap((slot) => [slot.start, slot.end]))].sort((a, b) => a - b);
    const steps = moments.map((time) => {
        const busy = slots.filter((slot) => slot.start <= time && time < slot.end).length;
        return `H${x(time)}V${floor - (60 * busy) / threads}`;
    });
    chart.append(svg("path", { class: "grid", d: `M70 ${floor - 60}H790M70 ${floor}H790` }),
                 svg("path", { class: "busy", d: `M70 ${floor}${steps.join("")}Z` }),
                 svg("text", { x: 0, y: floor - 56 }, `${threads} busy`), svg("text", { x: 0, y: floor + 4 }, "0 busy"),
                 svg("text", { x: 430, y: floor + 18, "text-anchor": "middle" },
                     `time; on average ${(rounds / total).toFixed(2)} threads are busy`));
    return chart;
}
