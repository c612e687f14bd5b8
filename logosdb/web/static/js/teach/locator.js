// Where a stored page shows a record's values, and which field a new value resembles.

import { readings } from "./picker.js";

const numberOf = (element) => Number(element.dataset.node);

export const elementsAt = (stored, nodes = []) =>
  nodes.map((node) => stored.querySelector(`[data-node="${node}"]`)).filter(Boolean);

const textsByPage = new WeakMap();

function textsOf(stored) {
  const read = (element) => ({ element, texts: readings(element, "").map(([, text]) => text) });
  if (!textsByPage.has(stored))
    textsByPage.set(stored, [...stored.querySelectorAll("stored-text, img[data-src]")].map(read));
  return textsByPage.get(stored);
}

/** For a value that is a part of a text, or spans several. */
function smallestAround(stored, value) {
  const bare = (text) => text.replace(/\s+/g, "");
  const holds = (element) => bare(element.textContent).includes(bare(value));
  const found = [];
  for (const open = [stored.body]; open.length;) {
    const element = open.pop();
    const inner = [...element.children].filter(holds);
    open.push(...inner.reverse());
    if (!inner.length && element.dataset.node && element.checkVisibility()) found.push(element);
  }
  return found;
}

/**
 * Maps each field of `values` to the elements that seem to show it. A value that stands in several
 * places is taken from the one nearest to the record's rarest value.
 */
export function locate(stored, values) {
  const shown = textsOf(stored).filter(({ element }) => element.checkVisibility());
  function holders(value) {
    const asText = shown.filter(({ texts }) => texts[0] === value);
    const whole = asText.length ? asText : shown.filter(({ texts }) => texts.includes(value));
    return whole.length ? whole.map(({ element }) => element) : smallestAround(stored, value);
  }
  const sought = [...values]
    .flatMap(([field, value]) =>
      [value]
        .flat()
        .filter(Boolean)
        .map((each) => [field, each]),
    )
    .map(([field, value]) => ({ field, places: holders(String(value)) }))
    .filter(({ places }) => places.length);
  const [rarest] = sought.toSorted((one, other) => one.places.length - other.places.length);
  const distance = (element) => Math.abs(numberOf(element) - numberOf(rarest.places[0]));
  const located = new Map();
  for (const { field, places } of sought) {
    const [nearest] = places.toSorted((one, other) => distance(one) - distance(other));
    located.set(field, [...(located.get(field) ?? []), nearest]);
  }
  return located;
}

/** Gives nodes to the values that were typed, or that came from a saved wrapper or a record. */
export function locateUnclicked(stored, { values, nodes }) {
  const lacking = [...values.keys()].filter((key) => values.get(key) && !nodes.get(key)?.length);
  if (!lacking.length) return;
  const located = locate(stored, values);
  for (const field of lacking) nodes.set(field, located.get(field)?.map(numberOf) ?? []);
}

const markupOf = ({ parentElement: parent }) =>
  String([parent, parent.parentElement].map((it) => [it.tagName, it.className, it.cellIndex]));

/** Of a list's examples that lack the field, the one whose record has `element`, if any. */
export function likeliestExample(examples, field, element) {
  const stored = element.ownerDocument;
  const measured = examples.map((example) => {
    const own = elementsAt(stored, [...example.nodes.values()].flat());
    const holdsOwn = (around) => own.some((each) => around.contains(each));
    let [branch, steps] = [element, 0];
    for (; branch.parentElement && !holdsOwn(branch.parentElement); steps++)
      branch = branch.parentElement;
    return { example, own, branch, steps: own.length ? steps : Infinity };
  });
  const least = Math.min(...measured.map(({ steps }) => steps));
  const fits = ({ example, own, branch, steps }) =>
    steps === least && !example.values.get(field) && !isOfAnotherRecord(element, branch, own);
  return measured.findLast(fits)?.example;
}

/** A record has each of its values once, so a twin of one of `own` tells of a further record. */
function isOfAnotherRecord(element, branch, own) {
  const kinds = new Set(own.map(markupOf));
  const isBetween = (twin) =>
    markupOf(twin) !== markupOf(element) &&
    own.every((it) => numberOf(it) < numberOf(twin) === numberOf(twin) < numberOf(element));
  return [...(branch.parentElement ?? branch).querySelectorAll("[data-node]")]
    .filter((twin) => twin !== element && !own.includes(twin) && !element.contains(twin))
    .filter((twin) => own.some((it) => it.tagName === twin.tagName) && kinds.has(markupOf(twin)))
    .some((twin) => branch.contains(twin) || isBetween(twin));
}

/** The field whose values stand in the same markup as `element`, if there is only one. */
export function likeliestField(examples, element) {
  const isAlike = (other) => other !== element && markupOf(other) === markupOf(element);
  const fields = examples
    .flatMap(({ nodes }) => [...nodes])
    .filter(([, nodes]) => elementsAt(element.ownerDocument, nodes).some(isAlike))
    .map(([field]) => field);
  return new Set(fields).size === 1 ? fields[0] : undefined;
}
