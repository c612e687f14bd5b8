// Saving the wrapper, downloading it, and opening one that was saved before.

import { get, getBlob, post } from "../api.js";
import {
  counted,
  downloadButton,
  failure,
  fill,
  h,
  notices,
  number,
  section,
  shellWord,
  waiting,
} from "../dom.js";
import { Lesson } from "./lesson.js";

/** Returns the `element`, and `show(lesson)`. `on` has `rename()` and `open(lesson)`. */
export function savingOf(site, on, signal) {
  let lesson, saved;
  let stored = [];
  const element = h("div.saving");
  const outcome = h("div.stack", { role: "status" });
  const button = h("button.primary", { type: "submit" }, "Save");
  const name = h("input.grow", {
    required: true,
    placeholder: "A name, such as books",
    "aria-label": "The wrapper's name",
    oninput: rename,
  });
  const saver = section("Save", h("form", { onsubmit: save }, name, button), outcome);
  const content = () => JSON.stringify([lesson.name, lesson.many, lesson.rows()]);
  listStored();

  async function listStored() {
    // Without the list, saving still works, and tells of any trouble itself.
    stored = await get("private/wrappers", {}, signal).catch(() => stored);
    if (lesson) show(lesson);
  }

  function show(now) {
    lesson = now;
    if (name.value.trim() !== lesson.name) name.value = lesson.name;
    const isTaken = stored.some(({ wrapper }) => wrapper === lesson.name);
    button.textContent = isTaken ? "Replace" : "Save";
    button.title = isTaken ? "A wrapper with this name is stored already" : "";
    if (saved !== content()) fill(outcome);
    if (!lesson.rows().length) fill(element, opener());
    else if (!saver.isConnected) fill(element, saver);
  }

  function rename() {
    lesson.name = name.value.trim();
    on.rename();
    show(lesson);
  }

  function opener() {
    const own = stored.filter((each) => each.site === site && each.method === "default");
    const open = (wrapper) => () =>
      get("private/wrapper", { name: wrapper }, signal).then(
        (definition) => on.open(Lesson.fromWrapper(definition)),
        (error) => element.append(failure(error)),
      );
    const buttons = own.map(({ wrapper }) => h("button", { onclick: open(wrapper) }, wrapper));
    return (
      own.length > 0 &&
      !lesson.fields.length &&
      section("Or go on with a saved one", h("div.row", buttons))
    );
  }

  async function save(event) {
    event.preventDefault();
    const sent = (saved = content());
    const request = { site, name: lesson.name, examples: lesson.rows(), many: lesson.many };
    fill(outcome, waiting("Saving, and trying it on the site…"));
    const told = await post("private/wrappers", request).then(
      (report) => afterSaving(request.name, report),
      failure,
    );
    await listStored();
    if (sent !== content()) return;
    fill(outcome, told);
    outcome.scrollIntoView({ block: "nearest" });
  }

  function afterSaving(wrapper, report) {
    const exported = (form) => () => getBlob("private/wrapper", { name: wrapper, form });
    return [
      h(
        "p",
        h("b", "Saved. "),
        `It finds ${counted(report.records, "record")} on ${number(report.matched)} of ${counted(report.pages, "page")} tried.`,
      ),
      notices(report.warnings),
      h("pre", `logosdb extract ${shellWord(wrapper)} --site ${shellWord(site)}`),
      h(
        "div.row.small",
        downloadButton("Download wrapper", `${wrapper}.json`, exported("json")),
        downloadButton("As XSLT", `${wrapper}.xsl`, exported("xslt")),
        downloadButton("Records as CSV", `${wrapper}.csv`, () =>
          getBlob("private/records", { site, name: wrapper }),
        ),
      ),
    ];
  }

  return { element, show };
}
