// The small form in which a picked value gets its name.

import { clamp, fill, h, shortened } from "../dom.js";
import { faultOfName } from "./lesson.js";
import { likeliestExample, likeliestField } from "./locator.js";
import { cutAlike, point, readings, wider } from "./picker.js";

/**
 * Asks for the name of `element`, and adds its value to the lesson. `awaited` is the correction
 * that is under way, if any. Calls `onClose(example)`, with the example that got the value.
 */
export function askForName({ frame, kernel, lesson, page, awaited, onClose }, element, part) {
  const stored = frame.contentDocument;
  const examples = lesson.on(page);
  const target = kernel.named.get(element.closest("[data-href]")?.dataset.target);
  const value = h("input", { required: true, oninput: offerCuts });
  const cutting = h("input", { type: "checkbox", checked: true });
  const cuttingLabel = h("label.check.small");
  const name = h("input", {
    placeholder: "such as price",
    autocomplete: "off",
    autocapitalize: "off",
    oninput: onName,
  });
  const record = h(
    "select",
    { onchange: offerAppending },
    examples.map((_, index) => h("option", `Record ${index + 1}`)),
    h("option", "A new record"),
  );
  const appending = h("input", { type: "checkbox", onchange: labelSubmit });
  const appendingLabel = h("label.check.small");
  const submit = h("button.primary", { type: "submit" });
  const choices = h("div.row.small");
  const useName = (field) => () => {
    name.value = field;
    onName();
    name.focus();
  };
  const form = h(
    "form.naming.card.stack",
    {
      role: "dialog",
      "aria-label": "Name this value",
      onsubmit: add,
      onkeydown: (event) => event.key === "Escape" && close(),
    },
    h("label.field", "Value", value),
    choices,
    h("label.field", "Name", name),
    lesson.fields.length > 0 &&
      h(
        "div.row.small",
        lesson.fields.map((field) => h("button", { onclick: useName(field) }, field)),
      ),
    lesson.many && examples.length > 0 && h("label.field", "In", record),
    appendingLabel,
    cuttingLabel,
    h(
      "div.row",
      submit,
      h("button", { onclick: () => close() }, "Cancel"),
      h("span.grow"),
      target &&
        target.path !== page &&
        h("a.small", { href: kernel.href("/teach", target) }, "Follow the link"),
    ),
  );
  frame.parentElement.querySelector(".naming")?.remove();
  frame.after(form);
  stored.naming = true;
  const likeliest = lesson.many
    ? likeliestField(examples, element)
    : lesson.fields.find((field) => !examples[0]?.values.has(field));
  name.value = awaited?.field ?? likeliest ?? "";
  onName();
  offer(element, part);
  name.focus();
  name.select();

  function offer(picked, selection) {
    element = picked;
    point(stored, element);
    const buttons = readings(element, selection).map(([kind, text]) => {
      const button = h("button", { onclick: () => take(button, text) }, kind);
      return button;
    });
    function take(chosen, text) {
      value.value = text;
      for (const button of buttons) button.ariaPressed = button === chosen;
      offerCuts();
      name.focus();
    }
    const around = wider(element);
    fill(
      choices,
      buttons,
      around &&
        h(
          "button",
          { title: "Take the text around it too", onclick: () => offer(around, "") },
          "Wider",
        ),
    );
    buttons[0]?.click();
    placeBeside(form, frame, element);
  }

  function onName() {
    name.setCustomValidity("");
    const field = name.value.trim();
    const inList =
      awaited?.field === field ? awaited.example : likeliestExample(examples, field, element);
    const example = lesson.many ? inList : examples[0];
    record.selectedIndex = examples.includes(example) ? examples.indexOf(example) : examples.length;
    offerAppending();
    offerCuts();
  }

  /** Examples that have a whole text would contradict one that has a part of it. */
  function cuts() {
    const [field, whole] = [name.value.trim(), new Map(readings(element, "")).get("Text") ?? ""];
    return lesson.examples
      .map((example) => ({ example, was: example.values.get(field) }))
      .filter(
        ({ example, was }) => typeof was === "string" && example !== examples[record.selectedIndex],
      )
      .map((it) => ({ ...it, now: cutAlike(it.was, whole, value.value) }))
      .filter(({ was, now }) => was !== now);
  }

  function offerCuts() {
    const [first, ...others] = cuts();
    cuttingLabel.hidden = !first;
    const text = first && `Cut “${shortened(first.was, 24)}” to “${shortened(first.now, 24)}” too`;
    fill(cuttingLabel, cutting, text, others.length > 0 && `, and ${others.length} more`);
  }

  function offerAppending() {
    const present = examples[record.selectedIndex]?.values.get(name.value.trim());
    appendingLabel.hidden = !present;
    appending.checked = Array.isArray(present) && !awaited;
    const kept = shortened([present].flat().join(" | "), 24);
    fill(appendingLabel, appending, `Keep “${kept}” too, as a list`);
    labelSubmit();
  }

  function labelSubmit() {
    submit.textContent = appendingLabel.hidden || appending.checked ? "Add" : "Replace";
  }

  function add(event) {
    event.preventDefault();
    const field = name.value.trim();
    name.setCustomValidity(faultOfName(field));
    if (!name.reportValidity()) return;
    if (cutting.checked) for (const { example, now } of cuts()) lesson.rewrite(example, field, now);
    const example = examples[record.selectedIndex] ?? lesson.addExample(page);
    // A value that was typed over stands elsewhere.
    const isHere = readings(element, "").some(([kind, text]) =>
      kind === "Text" ? text.includes(value.value) : text === value.value,
    );
    const node = isHere ? Number(element.dataset.node) : undefined;
    if (appending.checked) lesson.append(example, field, value.value, node);
    else lesson.set(example, field, value.value, isHere ? [node] : []);
    close(example);
  }

  function close(example) {
    form.remove();
    stored.naming = false;
    stored.getSelection().removeAllRanges();
    frame.contentWindow.focus();
    onClose(example);
  }
}

/** Under the element, or over it where the window has no room. */
function placeBeside(form, frame, element) {
  const box = element.getBoundingClientRect();
  const under = Math.min(box.bottom, frame.clientHeight) + 10;
  const fits = frame.getBoundingClientRect().top + under + form.offsetHeight + 40 < innerHeight;
  form.style.left = `${clamp(frame.offsetLeft + box.left, 8, frame.parentElement.clientWidth - form.offsetWidth - 8)}px`;
  form.style.top = `${Math.max(0, frame.offsetTop + (fits ? under : box.top - form.offsetHeight - 10))}px`;
}
