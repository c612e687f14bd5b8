// The console.

import { get, post, postForBlob } from "../api.js";
import {
  counted,
  downloadButton,
  failure,
  fill,
  h,
  later,
  notices,
  number,
  state,
  waiting,
} from "../dom.js";
import { graphOf, graphPicture } from "../parts/graph.js";
import { resultTable } from "../parts/result-table.js";
import { go, href, parameters, remember, setTitle, visit } from "../route.js";
import { command } from "../shell.js";

const GRAPH_EXAMPLE = {
  title: "The top of the kernel, as a graph",
  about: "A query that returns nodes, relationships or paths can be seen as a graph.",
  query:
    "MATCH (parent:Page)-[l:LINKS_TO]->(child:Page) WHERE l.type = 'kernel' AND parent.level < 2\nRETURN parent, l, child LIMIT 100",
  as: "graph",
};

// What was typed last outlasts a visit to another view.
let typed = "";
// The user's own query, when a recipe took its place.
let displaced = "";

export function cypherView({ main, signal }) {
  setTitle("Cypher");
  let running;
  let recipes = [];
  const editor = h("textarea", {
    "aria-label": "Query",
    placeholder: "MATCH (p:Page) RETURN p.site, p.path, p.title LIMIT 10",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => (typed = visit().typed = editor.value),
    onkeydown: onKey,
  });
  const about = h("p.soft", { hidden: true });
  const limits = h("span.grow.soft.small");
  const stop = h("button", { hidden: true, onclick: () => running.abort() }, "Stop");
  const restore = h(
    "button",
    { hidden: !displaced, onclick: restoreTyped },
    "Back to what you typed",
  );
  const runButton = h("button.primary", { type: "submit", title: "Ctrl+Enter" }, "Run");
  const result = h("section.result", { "aria-label": "Result" });
  const list = h("nav.recipes.stack", { "aria-label": "Examples" });
  const form = h(
    "form.stack",
    { onsubmit: submit },
    h("h1.unseen", "Cypher"),
    about,
    editor,
    h("div.row", runButton, stop, restore, limits),
  );
  fill(main, h("div.console", h("div.work", form, result), list));
  signal.addEventListener("abort", () => running?.abort());

  later(list, "Loading…", async () => {
    const settings = await get("private/console", {}, signal);
    recipes = [...settings.recipes, GRAPH_EXAMPLE];
    limits.textContent = `Ctrl+Enter runs. Read-only; at most ${settings.seconds} s and ${counted(settings.rows, "row")}.`;
    const link = ({ title, query, as }) =>
      h("a", { href: href("/cypher", { q: query, as }), onclick: keepTyped }, title);
    setTimeout(markRecipe);
    return [h("h3", "Cookbook"), recipes.map(link)];
  });
  update();
  editor.focus();
  return update;

  function onKey(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(event);
    if (event.key === "Escape") runButton.focus();
  }

  function submit(event) {
    event.preventDefault();
    go(href("/cypher", { q: editor.value.trim() || editor.placeholder, as: parameters().as }));
  }

  function keepTyped() {
    const text = editor.value.trim();
    if (text && !recipes.some(({ query }) => query === text)) displaced = editor.value;
    restore.hidden = !displaced;
  }

  function restoreTyped() {
    [typed, displaced, restore.hidden] = [displaced, "", true];
    go("/cypher");
    editor.focus();
  }

  function markRecipe() {
    const chosen = recipes.findIndex(({ query }) => query === parameters().q);
    list
      .querySelectorAll("a")
      .forEach((link, index) => (link.ariaCurrent = index === chosen ? "true" : null));
    // Odd pieces stood between backticks.
    const pieces = recipes[chosen]?.about.split("`") ?? [];
    const named = (code) => (code.startsWith("logosdb ") ? command(code) : code);
    fill(
      about,
      pieces.map((piece, index) => (index % 2 ? h("code", named(piece)) : piece)),
    );
    about.hidden = !about.hasChildNodes();
  }

  async function update() {
    const query = parameters().q;
    typed = visit().typed ?? query ?? typed;
    if (editor.value.trim() !== typed) editor.value = typed;
    markRecipe();
    main.scrollTop = 0;
    running?.abort();
    const mine = (running = new AbortController());
    stop.hidden = !query;
    if (!query)
      return fill(
        result,
        state("Ask the graph", "Write a query, or start from one in the cookbook."),
      );
    fill(result, waiting("Running…"));
    let content;
    try {
      content = answered(query, await post("query", { query }, mine.signal));
    } catch (error) {
      content =
        error.name === "AbortError" ? h("p.notice", "The query was stopped.") : failure(error);
      if (running === mine) pointAt(error.message, query);
    }
    if (running !== mine) return;
    stop.hidden = true;
    fill(result, content);
  }

  /** Selects the word at the line and column that an error names. */
  function pointAt(message, query) {
    const [, line, column] = message.match(/line (\d+), col(?:umn)? (\d+)/) ?? [];
    if (!line || editor.value.trim() !== query) return;
    const before = query
      .split("\n")
      .slice(0, line - 1)
      .reduce((sum, text) => sum + text.length + 1, 0);
    const start = editor.value.indexOf(query) + before + Number(column) - 1;
    editor.focus();
    editor.setSelectionRange(
      start,
      start + (editor.value.slice(start).match(/^\w+/)?.[0].length ?? 1),
    );
  }
}

function answered(query, answer) {
  const cut = `Only the first ${number(answer.rows.length)} rows are here. \`logosdb query\` gives them all.`;
  const told = notices([...answer.warnings, ...(answer.truncated ? [cut] : [])]);
  if (!answer.rows.length) {
    return [
      told,
      state(
        "No rows",
        "Nothing matches. If the query names a page or a site, put in one of your own.",
      ),
    ];
  }
  const shown = h("div.result");
  const forms = { table: () => resultTable(answer), graph: () => graphPicture(graphOf(answer)) };
  const buttons = ["Table", "Graph"].map((name) =>
    h("button", { onclick: () => choose(name.toLowerCase()) }, name),
  );
  function choose(form) {
    for (const button of buttons) button.ariaPressed = button.textContent.toLowerCase() === form;
    fill(shown, forms[form]());
    remember({ as: form === "graph" ? form : null });
  }
  choose(parameters().as === "graph" && graphOf(answer).nodes.length ? "graph" : "table");
  const summary = h(
    "p.grow.soft",
    { role: "status" },
    `${counted(answer.rows.length, "row")} in ${number(Math.max(1, Math.round(answer.seconds * 1000)))} ms`,
  );
  const download = downloadButton("Download CSV", "result.csv", () =>
    postForBlob("query", { query, format: "csv" }),
  );
  return [told, h("div.row", summary, buttons, download), shown];
}
