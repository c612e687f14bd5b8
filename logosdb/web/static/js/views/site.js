// One site, with what its audit finds.

import { getBlob } from "../api.js";
import { findingsOf, siteNamed, statsOf, withinSite } from "../catalog.js";
import {
  counted,
  downloadButton,
  fill,
  h,
  inPortions,
  later,
  notices,
  number,
  section,
  state,
  table,
} from "../dom.js";
import { extentOf, siteActions, siteFigures, siteOrigin } from "../parts/site-summary.js";
import { href, keepScroll, parameters, setTitle, visit } from "../route.js";

const SEVERITIES = { error: "Errors", warning: "Warnings", note: "Notes" };

export function siteView({ main, site, signal }) {
  setTitle(site);
  const figures = later(h("div.card.stack"), "Counting links…", async () =>
    siteFigures(await statsOf(site, signal)),
  );
  const findings = h("div.stack");
  const report = (form) => () => getBlob("private/report", { site, form });
  fill(
    main,
    h(
      "div.sheet.stack",
      h(
        "div.stack",
        h("div.row", h("h1.grow", site), siteActions(site)),
        siteOrigin(siteNamed(site)),
      ),
      figures,
      h(
        "div.row",
        h("h2.grow", "Findings"),
        downloadButton("Download report", `${site}.html`, report("html")),
        downloadButton("As CSV", `${site}.csv`, report("csv")),
      ),
      findings,
    ),
  );

  async function chosenFindings() {
    // The figures stand above, so the place to go back to depends on them.
    const [{ checks, warnings }] = await Promise.all([
      findingsOf(site, signal),
      statsOf(site, signal),
    ]);
    const wanted = parameters().check;
    const chosen = wanted ? checks.find(({ check }) => check === wanted) : checks[0];
    const none = wanted ? `No “${wanted}” findings in ${site}` : "The audit finds nothing wrong";
    return [
      notices(warnings),
      h(
        "div.findings",
        checkList(site, checks, chosen),
        chosen ? findingsOfCheck(site, chosen) : state(none),
      ),
    ];
  }

  later(findings, "Auditing, which reads every page…", chosenFindings, () => keepScroll(main));
  return () =>
    later(findings, "Auditing…", chosenFindings, () => {
      findings.querySelector("[aria-current]")?.focus({ preventScroll: true });
      if (!keepScroll(main)) findings.querySelector("h2")?.scrollIntoView({ block: "nearest" });
    });
}

function checkList(site, checks, chosen) {
  const link = (each) =>
    h(
      `a.${each.severity}`,
      {
        href: href("/site", { site, check: each.check }),
        "aria-current": each === chosen && "true",
      },
      h("span", each.heading),
      h("span.soft.small", extentOf(each)),
    );
  const groups = Object.entries(SEVERITIES).map(([severity, title]) => {
    const own = checks.filter((each) => each.severity === severity);
    return section(title, own.length ? own.map(link) : h("p.soft.small", "None"));
  });
  return h("nav.checks.stack", { "aria-label": "Checks" }, groups);
}

function findingsOfCheck(site, { check, heading, meaning, findings }) {
  const hasTargets = findings.some((finding) => finding.target);
  const isOfLinks = hasTargets && !check.includes("duplicate");
  const hasCounts = isOfLinks && findings.some((finding) => finding.count > 1);
  const columns = [
    { name: "Page" },
    { name: isOfLinks ? "Target" : "Detail" },
    ...(hasCounts ? [{ name: "Times", numeric: true }] : []),
  ];
  const cells = (finding) => [
    pagesOf(site, finding),
    hasTargets
      ? [withinSite(site, finding.target ?? ""), h("p.soft.small", finding.detail)]
      : finding.detail,
    ...(hasCounts ? [number(finding.count)] : []),
  ];
  return h(
    "div.stack",
    h("h2", heading),
    h("p.soft", meaning, check === "broken-link" && " A <link> in a page's head counts here too."),
    table(check, columns, findings, cells),
  );
}

/** Each opens at the fault. */
function pagesOf(site, { check, target, path, line, pages: [first, ...others] }) {
  const sought = check.includes("duplicate") ? null : target;
  const link = (page, text = withinSite(site, page)) =>
    h("a", { href: href("/page", { site, page, check, sought }) }, text);
  const memory = visit();
  const name = `others of ${check} ${target} ${first}`;
  const list = h("ul");
  const details = h(
    "details.small",
    { ontoggle },
    h("summary.soft", `and ${counted(others.length, "other page")}`),
  );
  function ontoggle() {
    memory[`open ${name}`] = details.open;
    if (list.parentElement) return;
    details.append(
      list,
      inPortions(list, others, (page) => h("li", link(page)), 200, name),
    );
  }
  if ((details.open = memory[`open ${name}`] ?? others.length <= 3)) ontoggle();
  return [
    link(path, path),
    line && h("span.soft.small", ` line ${number(line)}`),
    others.length > 0 && details,
  ];
}
