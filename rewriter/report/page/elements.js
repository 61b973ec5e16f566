// Building blocks of the page. Text only ever becomes text nodes, so nothing in a user's code is markup.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | null>} Attributes
 */

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {(Child | Child[])[]} children @returns {T}
 */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        if (value !== null) node.setAttribute(name, String(value));
    for (const child of children.flat()) if (child) node.append(child);
    return node;
}

/** @param {string} tag @param {Attributes} attributes @param {...(Child | Child[])} children @returns {HTMLElement} */
function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...(Child | Child[])} children @returns {SVGElement} */
function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => void} action @returns {HTMLElement} */
function button(label, action) {
    const node = html("button", { type: "button" }, label);
    node.addEventListener("click", action);
    return node;
}

/** A message, with its `quoted' names set as code.
 * @param {string} text @returns {Child[]} */
function prose(text) {
    return text.split(/`([^']*)'/).map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));
}

/** @param {Place} place @param {string} [label] @returns {HTMLElement} */
function placeLink(place, label = `${place.file}:${place.line}`) {
    const file = fileIndex(place.file);
    return html(file < 0 ? "span" : "a", { class: "place", href: file < 0 ? null : `#source/${file}/${place.line}` }, label);
}

/** @param {Item} item @returns {HTMLElement} */
function badge(item) {
    return html("span", { class: `badge ${verdictOf(item)}` }, "evidence" in item ? item.evidence : "blocked");
}

/** @param {number} share @param {string} kind @returns {HTMLElement} */
function meter(share, kind) {
    const bar = html("span", { class: "bar" }, html("span", { class: kind, style: `width:${100 * share}%` }));
    return html("span", { class: "meter" }, bar, percent(share));
}

/** @param {string} title @param {?string} caption @param {...(Child | Child[])} children @returns {HTMLElement} */
function card(title, caption, ...children) {
    const note = caption && html("p", { class: "caption" }, prose(caption));
    return html("section", { class: "card" }, html("h2", {}, title), note, ...children);
}

/** @param {string} label @param {string} value @param {string} detail @returns {HTMLElement} */
function figure(label, value, detail) {
    return html("div", { class: "figure" }, html("span", {}, label), html("strong", {}, value), html("span", {}, prose(detail)));
}

/** A heading that ends in ">" aligns its column to the right.
 * @param {string[]} headings @param {(Child | Child[])[][]} rows @returns {HTMLElement} */
function table(headings, rows) {
    const kinds = headings.map((heading) => (heading.endsWith(">") ? "number" : null));
    const head = headings.map((heading, i) => html("th", { scope: "col", class: kinds[i] }, heading.replace(/>$/, "")));
    const body = rows.map((row) => html("tr", {}, row.map((cell, i) => html("td", { class: kinds[i] }, cell))));
    return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)));
}

/** @param {[kind: string, label: string][]} entries @returns {HTMLElement} */
function legend(entries) {
    return html("p", { class: "legend" }, entries.map(([kind, label]) => html("span", {}, html("i", { class: kind }), label)));
}
