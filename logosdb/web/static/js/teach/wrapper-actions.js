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
  waiting,
} from "../dom.js";
import { command, shellWord } from "../shell.js";
import { Lesson } from "./lesson.js";

/** Returns the `element`, and `show(lesson)`. `on` has `rename()` and `open(lesson)`. */
export function savingOf(site, on, signal) {
  let lesson, told;
  let stored = [];
  const element = h("div.saving");
  const outcome = h("div.stack", { role: "status" });
  const files = h("div.stack");
  const name = h("input.grow", {
    required: true,
    placeholder: "A name, such as books",
    "aria-label": "The wrapper's name",
    oninput: rename,
  });
  const form = h(
    "form",
    { onsubmit: submit },
    name,
    h("button.primary", { type: "submit" }, "Save"),
  );
  const saver = section("Save", form, outcome, files);
  const content = () => JSON.stringify([lesson.name, lesson.fields, lesson.request(site)]);
  const storedAs = (wanted) => stored.find(({ wrapper }) => wrapper === wanted);
  listStored();

  async function listStored() {
    // Without the list, saving still works, and tells of any trouble itself.
    stored = await get("private/wrappers", {}, signal).catch(() => stored);
    if (lesson) show(lesson);
  }

  function show(now) {
    lesson = now;
    if (name.value.trim() !== lesson.name) name.value = lesson.name;
    if (told !== content()) fill(outcome);
    const saved = storedAs(lesson.savedAs)?.wrapper ?? "";
    if (files.dataset.wrapper !== saved) fill(files, saved && downloads(saved));
    files.dataset.wrapper = saved;
    if (!lesson.stated().length) fill(element, opener());
    else if (!saver.isConnected) fill(element, saver);
  }

  /** It shows until the lesson changes. */
  function tell(...message) {
    told = content();
    fill(outcome, message);
    files.scrollIntoView({ block: "nearest" });
  }

  function rename() {
    lesson.name = name.value.trim();
    on.rename();
    show(lesson);
  }

  function opener() {
    const own = stored.filter((each) => each.site === site && each.method === "default");
    const open = (wrapper) => () =>
      get("private/lesson", { name: wrapper }, signal).then(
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

  async function submit(event) {
    event.preventDefault();
    const [empty] = lesson.emptyFields();
    if (empty) {
      const problem = `No example has a value of ${empty}. Click one, or remove the field.`;
      return tell(failure(new Error(problem)));
    }
    tell(waiting("Saving…"));
    await listStored();
    const old = storedAs(lesson.name);
    if (!old || (lesson.savedAs === lesson.name && old.site === site)) return save(Boolean(old));
    const records = Object.values(old.records).reduce((sum, count) => sum + count, 0);
    tell(
      h(
        "p.notice",
        `There is a wrapper “${old.wrapper}” already, of ${old.site}, with ${old.fields.join(", ")}`,
        records ? ` and ${counted(records, "stored record")}.` : ".",
      ),
      h(
        "div.row",
        h("button", { onclick: () => save(true) }, "Replace it"),
        h("button", { onclick: () => name.select() }, "Choose another name"),
      ),
    );
  }

  async function save(replace) {
    const [saved, sent] = [lesson, content()];
    const request = { ...lesson.request(site), name: lesson.name, replace };
    tell(waiting("Saving, and trying it on the site…"));
    const message = await post("private/wrappers", request).then((report) => {
      saved.savedAs = request.name;
      if (!signal.aborted) on.rename();
      return afterSaving(report);
    }, failure);
    await listStored();
    if (sent === content()) tell(message);
  }

  function downloads(wrapper) {
    const exported = (form) => () => getBlob("private/wrapper", { name: wrapper, form });
    return [
      h("p.soft.small.wrap", `“${wrapper}”, as it was last saved:`),
      h(
        "div.row.small",
        downloadButton("Records as CSV", `${wrapper}.csv`, () =>
          getBlob("private/records", { site, name: wrapper }),
        ),
        downloadButton("Download wrapper", `${wrapper}.json`, exported("json")),
        downloadButton("As XSLT", `${wrapper}.xsl`, exported("xslt")),
      ),
      h("pre", command(`logosdb extract ${shellWord(wrapper)} --site ${shellWord(site)}`)),
    ];
  }

  return { element, show };
}

function afterSaving({ records, matched, pages, stored, warnings }) {
  return [
    h(
      "p",
      h("b", "Saved. "),
      `It finds ${counted(records, "record")} on ${number(matched)} of ${counted(pages, "page")} tried.`,
      stored > 0 && ` Its stored records were extracted anew: there are ${number(stored)}.`,
    ),
    notices(warnings),
  ];
}
