// Where pages stand on the map: a column for each level, and a row for each leaf.

/**
 * A node has its `page`, its `column`, and the `rows` from `top` that it and its subtree take.
 * `alike` are the labels of its column that begin most like its own.
 * The pages that the root does not reach hang from a node without a page, as do those below a
 * menu's heading that has none.
 */
export function layOut(kernel) {
  const nodeOf = new Map();
  const nodes = [];
  function add(page, parent, label) {
    const node = {
      page,
      parent,
      label,
      children: [],
      column: parent ? parent.column + 1 : 0,
      rows: 0,
    };
    node.size = page?.size ?? kernel.unreached.length + 1;
    parent?.children.push(node);
    nodes.push(node);
    if (page) nodeOf.set(page, node);
    return node;
  }
  function headingOf(page) {
    let above = nodeOf.get(page.parent);
    for (const heading of page.headings) {
      const last = above.children.at(-1);
      above = last && !last.page && last.label === heading ? last : add(undefined, above, heading);
      above.size = (above.children.length ? above.size : 1) + page.size;
    }
    return above;
  }
  let limbo = null;
  for (const page of kernel.pages) {
    const isUnreached = !page.parent && page !== kernel.root;
    if (isUnreached) limbo ??= add(undefined, null, "Not reached");
    add(page, isUnreached ? limbo : page.parent && headingOf(page), page.label);
  }
  for (const node of nodes.toReversed()) {
    node.rows ||= 1;
    if (node.parent) node.parent.rows += node.rows;
  }
  nodes[0].top = 0;
  if (limbo) limbo.top = nodes[0].rows * 1.02 + 0.5;
  const columns = [];
  for (const node of nodes) {
    let top = node.top;
    for (const child of node.children) {
      child.top = top;
      top += child.rows;
    }
    node.place = (columns[node.column] ??= []).push(node) - 1;
  }
  for (const column of columns) {
    const sorted = column.toSorted((one, other) => (one.label < other.label ? -1 : 1));
    sorted.forEach((node, at) => (node.alike = [sorted[at - 1]?.label, sorted[at + 1]?.label]));
  }
  const last = limbo ?? nodes[0];
  return { nodeOf, columns, root: nodes[0], rows: last.top + last.rows };
}
