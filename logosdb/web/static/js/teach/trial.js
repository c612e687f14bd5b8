// The records that the lesson gives on other pages, learned anew after each change.

import { post } from "../api.js";
import {
  counted,
  failure,
  fill,
  h,
  notices,
  number,
  shortened,
  state,
  table,
  waiting,
} from "../dom.js";

/**
 * Returns the `element`, and `run(lesson)`. `on` has `correct(record, field)`, for a click on a value,
 * `correctExample(example, field)` and `changed()`.
 */
export function trialOf(kernel, on, signal) {
  const element = h("section.trial", { "aria-label": "Records" });
  let asking, asked;
  signal.addEventListener("abort", () => asking?.abort());

  async function run(lesson) {
    const request = lesson.request(kernel.site);
    if (JSON.stringify(request) === asked) return;
    asked = JSON.stringify(request);
    asking?.abort();
    const mine = (asking = new AbortController());
    element.ariaBusy = request.examples.length > 0;
    if (!request.examples.length) {
      return fill(
        element,
        state("No records yet", "Name a value on the page, and those of other pages appear here."),
      );
    }
    if (!element.querySelector("table")) fill(element, waiting("Learning…"));
    let content;
    try {
      const answer = await post("private/trial", request, mine.signal);
      content = answer.changes?.map((it) => pageChange(lesson, it)) ?? outcome(answer);
    } catch (error) {
      content = failure(error, () => run(lesson));
      if (asking === mine) asked = null;
    }
    if (asking !== mine) return;
    element.ariaBusy = false;
    fill(element, content);
  }

  function pageChange(lesson, { example: place, field, was, now, is_elsewhere: isElsewhere }) {
    const example = lesson.stated()[place];
    const isList = Array.isArray(example.values.get(field));
    const use = (text, places) => () => {
      lesson.set(example, field, text, places);
      on.changed();
    };
    const there = now ? ` In its place is “${shortened(now, 80)}”.` : "";
    return h(
      "div.notice.stack",
      { role: "alert" },
      `${example.page} has changed since you taught “${shortened(was, 80)}” as its ${field}.${there}`,
      h(
        "div.row.small",
        now &&
          !isList &&
          h("button", { onclick: use(now, example.places.get(field)) }, "Take that"),
        h(
          "button",
          { onclick: () => on.correctExample(example, field) },
          `Click the right ${field}`,
        ),
        isElsewhere &&
          h("button", { onclick: use(example.values.get(field), []) }, "It has only moved"),
      ),
    );
  }

  function outcome({ fields, types, rules, records, report, site_pages: sitePages, warnings }) {
    const pageLink = (path) => h("a", { href: kernel.href("/teach", { path }) }, path);
    const listed = (value) => shortened([value].flat().join(" | "), 200);
    const cells = ({ page, values, texts }) => {
      const record = {
        page,
        values: new Map(fields.map((field, index) => [field, texts[index]])),
      };
      const cell = (field, index) =>
        h(
          "button",
          {
            class: values[index] === null && "lacking",
            title: `Correct this ${field}`,
            onclick: () => on.correct(record, field),
          },
          values[index] !== null
            ? listed(values[index])
            : texts[index] === null
              ? "missing"
              : `no ${types[field]}: ${listed(texts[index])}`,
        );
      return [pageLink(page), ...fields.map(cell)];
    };
    const sample = report.pages < sitePages ? `, a sample of the site's ${number(sitePages)}` : "";
    const cut = records.length < report.records ? ` ${number(records.length)} are listed.` : "";
    const [next] = report.label_next;
    return [
      h(
        "p",
        { role: "status" },
        h("b", counted(report.records, "record")),
        ` from ${number(report.matched)} of ${counted(report.pages, "page")}${sample}.${cut} `,
        h("span.soft", "Click a value to correct it."),
      ),
      notices(warnings),
      next && h("p.soft.small.wrap", "Worth a look: ", pageLink(next.page), `: ${next.reason}`),
      records.length > 0 &&
        table(
          "Extracted records",
          [
            { name: "page" },
            ...fields.map((it) => ({ name: types[it] ? `${it} (${types[it]})` : it })),
          ],
          records,
          cells,
        ),
      h("details", h("summary.soft.small", "The rules"), h("pre", rules)),
    ];
  }

  return { element, run };
}
