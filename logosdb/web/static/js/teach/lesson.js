// What the user has taught so far.

const RESERVED = ["page", "site", "record"];

export const TYPES = ["text", "number", "date", "boolean", "url"];

/**
 * An example is `{page, values, places, nodes}`. `values` maps a field to a text, a list, or null
 * where the record lacks it. `places` maps it to the numbers of the nodes that were clicked, or to
 * null for a value that the page had somewhere. `nodes` maps it to what is marked, by guess if need be.
 */
export class Lesson {
  name = "";
  /** The name under which it was saved or opened. */
  savedAs = "";
  many = false;
  fields = [];
  types = new Map();
  examples = [];

  /** From what `toJSON` gave. An address may have been cut short or edited. */
  static fromText(text) {
    const { name, savedAs, many, fields, types, examples } = JSON.parse(text);
    const lesson = Object.assign(new Lesson(), {
      name: String(name),
      savedAs: String(savedAs ?? ""),
      many: Boolean(many),
      fields: fields.map(String),
      types: new Map(types),
    });
    for (const { page, values, places } of examples) {
      const [example, placed] = [lesson.addExample(String(page)), new Map(places)];
      for (const [field, value] of values) lesson.set(example, field, value, placed.get(field));
    }
    return lesson;
  }

  static fromWrapper({ name, many, fields, types, examples }) {
    const lesson = Object.assign(new Lesson(), { name, savedAs: name, many, fields });
    lesson.types = new Map(Object.entries(types));
    for (const { page, ...cells } of examples) {
      const example = lesson.addExample(page);
      for (const [field, cell] of Object.entries(cells)) {
        const value = Array.isArray(cell) ? cell.map((it) => it.value) : (cell?.value ?? null);
        lesson.set(example, field, value, cell ? [cell].flat().map((it) => it.node) : []);
      }
    }
    return lesson;
  }

  toJSON() {
    const examples = this.examples.map(({ page, values, places }) => ({
      page,
      values: [...values],
      places: [...places],
    }));
    return { ...this, types: [...this.types], examples };
  }

  /** The examples that say something. */
  stated() {
    const hasValue = this.examples.some(({ values }) => [...values.values()].some(Boolean));
    return hasValue ? this.examples.filter((example) => example.values.size) : [];
  }

  /** The fields of which no example has a value, so that nothing can be learned. */
  emptyFields() {
    return this.fields.filter((field) => !this.examples.some(({ values }) => values.get(field)));
  }

  /** As the server takes it. */
  request(site) {
    const row = ({ page, values, places }) => {
      const cell = (field) => {
        const placed = (value, index) => {
          const node = places.get(field)?.[index];
          return node === undefined ? value : { value, node };
        };
        const value = values.get(field);
        return Array.isArray(value) ? value.map(placed) : value && placed(value, 0);
      };
      const cells = taught.filter((it) => values.has(it)).map((it) => [it, cell(it)]);
      return Object.fromEntries([["page", page], ...cells]);
    };
    const taught = this.fields.filter((field) => !this.emptyFields().includes(field));
    const types = [...this.types].filter(([it, type]) => taught.includes(it) && type !== "text");
    return {
      site,
      many: this.many,
      types: Object.fromEntries(types),
      examples: this.stated().map(row),
    };
  }

  on(page) {
    return this.examples.filter((example) => example.page === page);
  }

  addExample(page) {
    this.examples.push({ page, values: new Map(), places: new Map(), nodes: new Map() });
    return this.examples.at(-1);
  }

  removeExample(example) {
    this.examples = this.examples.filter((each) => each !== example);
  }

  /** A `value` of undefined says nothing about the field. */
  set(example, field, value, places = []) {
    if (!this.fields.includes(field)) this.fields.push(field);
    if (value === undefined) example.values.delete(field);
    else example.values.set(field, value);
    example.places.set(field, places);
    example.nodes.set(field, places.filter(Number.isInteger));
  }

  append(example, field, value, node) {
    const values = [example.values.get(field) ?? [], value].flat();
    const places = values.map((_, index) => example.places.get(field)?.[index] ?? null);
    this.set(example, field, values, places.with(-1, node ?? null));
  }

  /** Keeps the places of the values that are still what was clicked there, or a part of that. */
  rewrite(example, field, value) {
    const old = [example.values.get(field)].flat();
    const placeOf = (text) =>
      example.places.get(field)?.[old.findIndex((it) => it?.includes(text))];
    const places = [value ?? []].flat().map(placeOf);
    this.set(example, field, value, places.includes(undefined) ? [] : places);
  }

  setNoRecord(page) {
    this.on(page).forEach((example) => this.removeExample(example));
    const example = this.addExample(page);
    for (const field of this.fields) this.set(example, field, null);
  }

  renameField(field, name) {
    this.fields[this.fields.indexOf(field)] = name;
    const maps = this.examples.flatMap(({ values, places, nodes }) => [values, places, nodes]);
    for (const map of [this.types, ...maps]) {
      if (map.has(field)) map.set(name, map.get(field)).delete(field);
    }
  }

  removeField(field) {
    for (const example of this.examples) this.set(example, field, undefined);
    this.fields = this.fields.filter((each) => each !== field);
    this.types.delete(field);
    this.examples = this.examples.filter((example) => example.values.size);
  }
}

/** Why this cannot name a field, or "". */
export function faultOfName(name) {
  if (!name) return "Give the field a name, such as price.";
  return RESERVED.includes(name.toLowerCase())
    ? `Every record has a “${name}” already. Choose another name.`
    : "";
}
