// The graphs, as Graphviz laid them out. The style sheet colours them by their classes.

/** @type {Record<string, [title: string, caption: string]>} */
const GRAPH_KINDS = {
    plan: ["Task plan", "The parts of a suggestion, and what each waits for."],
    cuts: ["Cut tree", "The minimum cuts that divided the heavy statements, each with its affinity. A double frame marks " +
           "a group that became a part of the suggestion."],
    flow: ["Flow between functions", "Bytes that one function wrote and another read. Red edges cross slices."],
    accesses: ["Loop: control and data", "Solid edges lead to the code that a region runs. Dashed edges lead from a writer to " +
               "its data, and from data to a reader; red where the value comes from an earlier iteration."],
    values: ["Loop: data flow", "From the code that writes a value to the code that reads it; red across iterations."],
    cus: ["CU graph", "Red edges count RAW dependences, and blue ones shared instructions. A frame is one side of a cut."],
    tasks: ["Task graph", "The groups of CUs that the cuts leave, and the RAW dependences between them."],
};

/** @param {Graph} graph @returns {Element} */
function drawing(graph) {
    const picture = new DOMParser().parseFromString(graph.svg, "image/svg+xml").documentElement;
    for (const title of Array.from(picture.querySelectorAll("title"))) title.remove();
    return fill(document.adoptNode(picture), { role: "img", "aria-label": `${GRAPH_KINDS[graph.kind][0]}, ${graph.title}` }, []);
}

/** @param {string} [indexText] @returns {HTMLElement} */
function graphsView(indexText) {
    const graph = report.graphs[Number(indexText)] ?? report.graphs[0];
    if (!graph) return card("Graphs", null, html("p", {}, "Nothing ran that is worth drawing."));
    const links = report.graphs.map((each, i) =>
        html("a", { href: `#graphs/${i}`, "aria-current": each === graph ? "true" : null },
             html("span", {}, GRAPH_KINDS[each.kind][0]), html("small", {}, each.title)));
    const canvas = html("div", { class: "canvas fitted", tabindex: 0 }, drawing(graph));
    const zoom = button("Full size", () => zoom.setAttribute("aria-pressed", String(!canvas.classList.toggle("fitted"))));
    zoom.setAttribute("aria-pressed", "false");
    const hint = !report.graphs.some((each) => each.kind === "flow") &&
        html("p", { class: "caption" }, prose("`parrewrite profile --volume' adds the flow between functions."));
    const [title, caption] = GRAPH_KINDS[graph.kind];
    return html("div", { class: "split" }, html("nav", { class: "list", "aria-label": "Graphs" }, links, hint),
                card(`${title}, ${graph.title}`, caption, html("p", { class: "choices" }, zoom), canvas));
}
