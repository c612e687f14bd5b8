// Teaching a wrapper by clicking.

import { fill, h } from "../dom.js";
import { noSuchPage } from "../parts/links.js";
import {
  keepInSight,
  mark,
  markColour,
  scrollTo,
  storedFrame,
  unmark,
} from "../parts/stored-frame.js";
import { go, href, parameters, remember, setTitle } from "../route.js";
import { lessonEditor } from "../teach/editor.js";
import { Lesson } from "../teach/lesson.js";
import { elementsAt, locate, locateUnclicked } from "../teach/locator.js";
import { askForName } from "../teach/name-form.js";
import { listenForPicks, point } from "../teach/picker.js";
import { savingOf } from "../teach/wrapper-actions.js";
import { trialOf } from "../teach/trial.js";

// By site, so that a look at another view loses nothing.
const lessons = new Map();

export function teachView({ main, site, kernel, signal }) {
  let lesson = lessonInAddress() ?? lessons.get(site) ?? new Lesson();
  // `awaited` is a correction: `{page, field, wrong, example}`. It changes nothing until it is made.
  let page, stored, awaited;
  const trial = trialOf(kernel, { correct, correctExample, changed }, signal);
  const saving = savingOf(site, { rename: keep, open }, signal);
  const editor = h("div.stack.sections");
  const prompt = h("p.notice.row", { role: "status", hidden: true });
  const startOver = h("button.quiet.small", { onclick: restart }, "Start over");
  const heading = h("div.row", h("h1.grow", "Teach a wrapper"), startOver);
  const panel = h("aside.panel.stack", heading, editor, saving.element);
  fill(main, h("div.split.teach", h("div"), panel, trial.element));
  update();
  return update;

  function update() {
    const name = parameters().page;
    const wanted = name ? kernel.find(name) : kernel.root;
    if (wanted !== page || !wanted) showPage((page = wanted), name);
    if (awaited?.page !== page?.path) awaited = null;
    lesson.examples = lesson.examples.filter((example) => example.values.size);
    setTitle("Teach", page?.label, site);
    changed();
    if (awaited && stored) revealRecord();
  }

  function showPage(shown, name) {
    const replace = (element) => panel.previousElementSibling.replaceWith(element);
    stored = null;
    if (!shown) return replace(noSuchPage(kernel, name));
    const search = href("/search", { site, open: "teach" });
    const find = h("a.button.small", { href: search }, "Another page");
    const { element, frame, loaded } = storedFrame(site, shown, {}, find);
    frame.before(prompt);
    replace(element);
    main.scrollTop = 0;
    loaded.then((loadedPage) => {
      if (!frame.isConnected) return;
      stored = loadedPage;
      const onClose = (example) => (example ? corrected(example) : changed());
      stored.addEventListener("keydown", ({ key }) => key === "Escape" && awaited && cancel());
      // The first records take room from the frame.
      frame.contentWindow.onresize = () => keepInSight(loadedPage.querySelector("[data-pointed]"));
      listenForPicks(stored, (...picked) =>
        askForName({ frame, kernel, lesson, page: shown.path, awaited, onClose }, ...picked),
      );
      markExamples();
      revealRecord();
      if ([main, document.body].includes(document.activeElement)) frame.contentWindow.focus();
    });
  }

  /** A real page has screens of menus above its values. */
  function revealRecord() {
    const located = awaited && locate(stored, awaited.wrong);
    const [element] = awaited
      ? (located.get(awaited.field) ?? [...located.values()].flat())
      : stored.querySelectorAll("[data-marked]");
    point(stored, element);
    if (element) scrollTo(element, "center");
    if (!awaited) return;
    main.scrollTop = 0;
    stored.defaultView.focus();
  }

  function changed() {
    keep();
    // Later, so that a Tab that caused the change has moved the focus first.
    setTimeout(showEditor);
    if (!lesson.fields.includes(awaited?.field)) awaited = null;
    prompt.hidden = !awaited;
    fill(
      prompt,
      awaited && [
        h("span.grow", `Click the right ${awaited.field}.`),
        h("button.small", { onclick: sayNone }, "There is none"),
        h("button.small", { onclick: cancel }, "Cancel"),
      ],
    );
    startOver.hidden = !lesson.fields.length;
    markExamples();
    saving.show(lesson);
    trial.run(lesson);
  }

  /** A record's other values tell which of a list is meant, and that a page has a record at all. */
  function corrected(example) {
    if (
      awaited &&
      example.values.has(awaited.field) &&
      (lesson.many || !example.values.get(awaited.field))
    ) {
      for (const [field, value] of awaited.wrong) {
        const isOpen = lesson.fields.includes(field) && !example.values.has(field);
        if (isOpen && value !== null) lesson.set(example, field, value);
      }
    }
    cancel();
  }

  function sayNone() {
    const example = lesson.examples.includes(awaited.example)
      ? awaited.example
      : lesson.addExample(awaited.page);
    lesson.set(example, awaited.field, null);
    corrected(example);
  }

  function cancel() {
    awaited = null;
    stored?.defaultView.focus();
    changed();
  }

  function showEditor() {
    // A press that ended an edit must end on the same button, or it is no click.
    if (editor.querySelector("button:active")) return void setTimeout(showEditor, 50);
    const focused =
      editor.contains(document.activeElement) && (document.activeElement.dataset.key ?? "");
    fill(editor, lessonEditor(lesson, kernel, page ?? {}, changed));
    if (focused === false) return;
    const controls = [...editor.querySelectorAll("[data-key]:enabled")];
    (controls.find((control) => control.dataset.key === focused) ?? controls[0]).focus();
  }

  function keep() {
    lessons.set(site, lesson);
    remember({}, lesson.fields.length ? `#${encodeURIComponent(JSON.stringify(lesson))}` : "");
  }

  function markExamples() {
    if (!stored) return;
    unmark(stored);
    for (const example of lesson.on(page.path)) {
      locateUnclicked(stored, example);
      for (const [field, nodes] of example.nodes) {
        for (const element of elementsAt(stored, nodes))
          mark(element, markColour(lesson.fields.indexOf(field)), field);
      }
    }
  }

  /** Opens the record's page, and waits for the right value. */
  function correct(record, field) {
    const isSame = ({ values }) =>
      [...values].every(([name, value]) => String(value) === String(record.values.get(name)));
    const example = lesson.on(record.page).find((each) => !lesson.many || isSame(each));
    begin({ page: record.page, field, wrong: record.values, example });
  }

  function correctExample(example, field) {
    begin({ page: example.page, field, wrong: new Map(example.values), example });
  }

  function begin(correction) {
    awaited = correction;
    go(kernel.href("/teach", { path: correction.page }));
  }

  function open(saved) {
    lesson = saved;
    go(kernel.href("/teach", { path: saved.examples[0]?.page }));
  }

  function restart() {
    if (!confirm("Discard these examples? A saved wrapper stays.")) return;
    lesson = new Lesson();
    changed();
  }
}

function lessonInAddress() {
  try {
    return Lesson.fromText(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null;
  }
}
