// The lesson's fields and examples, to be read and changed.

import { chooser, dot, h, section } from "../dom.js";
import { markColour } from "../parts/stored-frame.js";
import { TYPES, faultOfName } from "./lesson.js";

// The examples of other pages whose values show.
const opened = new WeakSet();

/** Each control has a `data-key`, by which it gets the focus back after a change. */
export function lessonEditor(lesson, kernel, page, onChange) {
  const changing = (change) => (event) => {
    change(event.target);
    onChange();
  };
  const remover = (label, change) =>
    h("button.quiet", { "aria-label": label, title: label, onclick: changing(change) }, "×");

  // Several examples of one page always teach a list.
  const mustBeList = lesson.examples.some((example) => lesson.on(example.page).length > 1);
  const kind = (many, text) =>
    h(
      "button.grow",
      {
        "aria-pressed": String(lesson.many === many),
        disabled: !many && mustBeList,
        title: !many && mustBeList && "First remove all but one example of each page",
        "data-key": text,
        onclick: changing(() => (lesson.many = many)),
      },
      text,
    );

  function fieldRow(field, index) {
    const rename = ({ target }) => {
      const name = target.value.trim();
      target.setCustomValidity(
        name !== field && lesson.fields.includes(name)
          ? "Another field has this name."
          : faultOfName(name),
      );
      if (target.reportValidity() && name !== field)
        changing(() => lesson.renameField(field, name))({ target });
    };
    const type = chooser(
      `Type of ${field}`,
      TYPES.map((each) => [each, each]),
      lesson.types.get(field) ?? "text",
      (chosen) => changing(() => lesson.types.set(field, chosen))({}),
    );
    type.dataset.key = `type ${index}`;
    return h(
      "li",
      dot(markColour(index)),
      h("input.grow", {
        value: field,
        "aria-label": `Name of the field ${field}`,
        "data-key": `field ${index}`,
        onchange: rename,
      }),
      type,
      remover(`Remove the field ${field}`, () => lesson.removeField(field)),
    );
  }

  function valueRow(example, field) {
    const value = example.values.get(field);
    const key = `${lesson.examples.indexOf(example)} ${field}`;
    const edit = (input) => {
      const text = input.value.trim();
      const parts = text
        .split("|")
        .map((part) => part.trim())
        .filter(Boolean);
      lesson.rewrite(example, field, text ? (Array.isArray(value) ? parts : text) : undefined);
    };
    return h(
      "div.value",
      h("span.clip", { title: field }, dot(markColour(lesson.fields.indexOf(field))), field),
      h("input.grow", {
        value: [value].flat().join(" | "),
        placeholder: value === null ? "not in this record" : "click it, or type",
        "aria-label": example.page === page.path ? field : `${field} on ${example.page}`,
        "data-key": key,
        onchange: changing(edit),
      }),
      h(
        "button.quiet.small",
        {
          "aria-label": `None: this record has no ${field}`,
          title: `This record has no ${field}`,
          "aria-pressed": String(value === null),
          "data-key": `no ${key}`,
          onclick: changing(() => lesson.set(example, field, value === null ? undefined : null)),
        },
        "none",
      ),
    );
  }

  function exampleCard(example) {
    const isHere = example.page === page.path;
    const title = isHere
      ? lesson.many
        ? `Record ${lesson.on(page.path).indexOf(example) + 1} on this page`
        : "This page"
      : example.page;
    const heading = isHere
      ? h("b.grow", title)
      : h("a.grow.clip", { href: kernel.href("/teach", { path: example.page }) }, title);
    const rows = lesson.fields.map((field) => valueRow(example, field));
    const values = [...example.values.values()];
    return h(
      `li.example.card.stack${isHere ? ".here" : ""}`,
      h(
        "div.row",
        heading,
        remover(`Remove the example: ${title}`, () => lesson.removeExample(example)),
      ),
      isHere
        ? rows
        : h(
            "details",
            {
              open: opened.has(example),
              ontoggle: ({ target }) => opened[target.open ? "add" : "delete"](example),
            },
            h("summary.clip.soft.small", values.flat().filter(Boolean).join(" · ") || "No values"),
            h("div.stack", rows),
          ),
    );
  }

  const kinds = section(
    "A page holds",
    h("div.row", kind(false, "One record"), kind(true, "A list of records")),
  );
  if (!lesson.fields.length) {
    const steps = [
      "Open a page with values that you want.",
      "Click one, or drag over a part of a text, and name it.",
      "Check the records from other pages, and click any that is wrong.",
    ];
    return [
      h(
        "ol.steps",
        steps.map((step) => h("li", step)),
      ),
      kinds,
    ];
  }
  const here = lesson.on(page.path);
  return [
    kinds,
    section(
      "Examples",
      lesson.many &&
        lesson.examples.length === 1 &&
        h("p.soft.small", "Click the values of a second record too."),
      h(
        "ul.stack",
        [...here, ...lesson.examples.filter((example) => !here.includes(example))].map(exampleCard),
      ),
      !here.some(({ values }) => values.size) &&
        h(
          "button",
          { onclick: changing(() => lesson.setNoRecord(page.path)) },
          "This page has no record",
        ),
    ),
    section("Fields", h("ul.fields.stack", lesson.fields.map(fieldRow))),
  ];
}
