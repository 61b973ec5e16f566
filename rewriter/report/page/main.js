// The frame of the page. The address after "#" names what is shown, so links and the back button work.

/** @type {[name: string, title: string, view: (...words: string[]) => HTMLElement][]} */
const VIEWS = [["summary", "Summary", summaryView], ["item", "Verdicts", detailsView],
               ["source", "Source", sourceView], ["graphs", "Graphs", graphsView]];

const content = html("main", { tabindex: -1 });
const tabs = VIEWS.map(([name, title], i) => html("a", { href: `#${name}`, "aria-keyshortcuts": i + 1 }, title));

/** Moves the keyboard to what has just been shown, and the window too if that is out of sight. @returns {void} */
function reveal() {
    const line = content.querySelector(".chosen"), top = line?.getBoundingClientRect().top ?? 0;
    if (!line) scrollTo(0, 0);
    else if (top < 120 || top > innerHeight - 80) line.scrollIntoView({ block: "center" });
    const target = content.querySelector(".panel, [aria-current]");
    (target instanceof HTMLElement ? target : content).focus({ preventScroll: true });
}

/** @returns {void} */
function route() {
    const [name, ...words] = location.hash.slice(1).split("/");
    const current = Math.max(0, VIEWS.findIndex((view) => view[0] === name));
    tabs.forEach((tab, i) => (i === current ? tab.setAttribute("aria-current", "page") : tab.removeAttribute("aria-current")));
    const view = VIEWS[current][2](...words);
    if (view.parentNode !== content) content.replaceChildren(view);
    if (location.hash) reveal();
}

/** @returns {void} */
function switchTheme() {
    const root = document.documentElement;
    root.style.colorScheme = root.classList.toggle("dark") ? "dark" : "light";
}

/** @returns {void} */
function start() {
    const others = report.files.length > 1 ? ` and ${counted(report.files.length - 1, "other file")}` : "";
    const subject = `${report.files[hottestFile]?.name ?? "no source"}${others}`;
    document.title = `${subject}: cutask report`;
    if (matchMedia("(prefers-color-scheme: dark)").matches) switchTheme();
    document.body.append(
        html("header", {}, html("h1", {}, "cutask", html("small", {}, subject)), html("nav", { "aria-label": "Views" }, tabs),
             button("Light or dark", switchTheme)),
        content,
        html("footer", {}, `cutask ${report.tool} · ${counted(report.runs, "profiled run")} · `,
             `${counted(report.deps.length, "dependence")} · the keys 1 to 4 switch views`));
    addEventListener("hashchange", route);
    addEventListener("keydown", (event) => {
        const typing = event.target instanceof HTMLSelectElement || event.ctrlKey || event.altKey || event.metaKey;
        if (!typing) tabs[Number(event.key) - 1]?.click();
    });
    route();
}

start();
