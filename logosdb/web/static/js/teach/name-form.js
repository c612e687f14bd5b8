// The small form in which a picked value gets its name.

import { clamp, fill, h, shortened } from "../dom.js";
import { faultOfName } from "./lesson.js";
import { likeliestExample, likeliestField } from "./locator.js";
import { point, readings, wider } from "./picker.js";

/**
 * Asks for the name of `element`, and adds its value to the lesson. `awaited` is the example and
 * field that are being corrected, if any. Calls `onClose(wasAdded)`.
 */
export function askForName({ frame, kernel, lesson, page, awaited, onClose }, element, part) {
  const stored = frame.contentDocument;
  const examples = lesson.on(page);
  const address = element.closest("[data-href]")?.dataset.href;
  const target = address && kernel.find(address);
  const value = h("input", { required: true });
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
      onkeydown: (event) => event.key === "Escape" && close(false),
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
    h(
      "div.row",
      submit,
      h("button", { onclick: () => close(false) }, "Cancel"),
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
  }

  function offerAppending() {
    const present = examples[record.selectedIndex]?.values.get(name.value.trim());
    appendingLabel.hidden = !present;
    appending.checked = Array.isArray(present);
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
    const example = examples[record.selectedIndex] ?? lesson.addExample(page);
    const node = Number(element.dataset.node);
    if (appending.checked) lesson.append(example, field, value.value, node);
    else lesson.set(example, field, value.value, [node]);
    close(true);
  }

  function close(wasAdded) {
    form.remove();
    stored.naming = false;
    stored.getSelection().removeAllRanges();
    frame.contentWindow.focus();
    onClose(wasAdded);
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
