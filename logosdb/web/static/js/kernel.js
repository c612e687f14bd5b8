// A site's pages as a tree.

import { href } from "./route.js";

export class Kernel {
  /** `rows` are `[path, url, title, parent's place, headings]`, each parent before its children. */
  constructor(site, rows) {
    this.site = site;
    const ending = commonEnding(rows.map(([, , title]) => title ?? ""));
    this.pages = rows.map(([path, url, title, , headings = []]) => ({
      path,
      headings,
      url,
      title: title || path,
      label: (ending && title?.endsWith(ending) ? title.slice(0, -ending.length) : title) || path,
      parent: null,
      children: [],
      size: 1,
    }));
    tellApart(this.pages);
    this.root = this.pages[0];
    this.unreached = [];
    rows.forEach(([, , , parent], place) => {
      const page = this.pages[place];
      if (parent !== null) (page.parent = this.pages[parent]).children.push(page);
      else if (place > 0) this.unreached.push(page);
    });
    for (const page of this.pages.toReversed()) if (page.parent) page.parent.size += page.size;
    this.named = new Map(
      this.pages.flatMap((page) => [
        [page.url, page],
        [page.path, page],
      ]),
    );
  }

  /** The page with this path or URL, or the index file that a folder's URL stands for. */
  find(name) {
    const bare = name.split("#")[0];
    const spellings = [name, bare, `${bare}index.html`, `${bare}index.htm`, `${bare}.html`];
    return spellings.map((spelling) => this.named.get(spelling)).find(Boolean);
  }

  href(view, page) {
    return href(view, { site: this.site, page: page?.path });
  }
}

/** From the root down to the page's parent. */
export function ancestors(page) {
  const above = [];
  for (let each = page.parent; each; each = each.parent) above.push(each);
  return above.reverse();
}

/** Many sites give all their pages one title. Then the path says more. */
function tellApart(pages) {
  const counts = new Map();
  for (const { label } of pages) counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const page of pages) {
    const count = counts.get(page.label);
    if (count > 2 && count > pages.length / 4) page.label = page.path;
    else if (count > 1) page.label += ` (${page.path})`;
  }
}

/** What most titles end in, such as " | A shop", which tells no page from another. */
function commonEnding(titles) {
  const counts = new Map();
  for (const title of titles) {
    for (const { index } of title.slice(0, 300).matchAll(/ [-–—|·:»] | \(/g)) {
      const ending = title.slice(index);
      counts.set(ending, (counts.get(ending) ?? 0) + 1);
    }
  }
  const common = [...counts].filter(([, count]) => count > Math.max(2, titles.length * 0.6));
  return common.map(([ending]) => ending).sort((one, other) => other.length - one.length)[0];
}
