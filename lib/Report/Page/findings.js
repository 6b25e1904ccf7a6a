// A finding with its notes, picture and fix; and the list of them all.
import { linkTo } from "./address.js";
import { drawCode } from "./code.js";
import { disclosure, html, pager, panel } from "./dom.js";
import { counted, isPartial, launchName, placeName } from "./figures.js";
import { filterBox } from "./filter.js";
import { groupBy, keyOf, siteOf } from "./model.js";
import { picturesAt } from "./pictures.js";

/** @import { Change, Entry, Model, Place, Row, View } from "./types.js" */

const MOST_LAUNCHES_LINKED = 10;

/**
 * @param {string} look
 * @param {string | number} label
 * @param {Node} code
 */
function quoteLine(look, label, code) {
  return html("div", look, html("span", "label", label), code);
}

/** @param {Place} place */
export function quote(place) {
  return place.excerpt
    && html("div", "quote", quoteLine("", place.line, drawCode(place.excerpt, [place])));
}

/**
 * The lines that the changes touch, before and after.
 * @param {string[]} lines
 * @param {Change[]} changes In the order of the file.
 */
function drawChanges(lines, changes) {
  /** @type {Change[][]} */
  const hunks = [];
  for (const change of changes) {
    const hunk = hunks.at(-1);
    if (hunk?.at(-1)?.endLine === change.line) hunk.push(change);
    else hunks.push([change]);
  }
  return hunks.flatMap((hunk) => {
    const first = hunk[0].line;
    const before = lines.slice(first - 1, hunk[hunk.length - 1].endLine);
    const offset = (/** @type {number} */ line, /** @type {number} */ column) =>
      before.slice(0, line - first).reduce((sum, text) => sum + text.length + 1, column - 1);
    const after = hunk.reduceRight((text, change) =>
      text.slice(0, offset(change.line, change.column)) + change.text
      + text.slice(offset(change.endLine, change.endColumn)), before.join("\n"));
    const replaced = (/** @type {number} */ line) => hunk.filter((change) => change.line === line);
    return [
      ...before.map((text, n) =>
        quoteLine("removed", `${first + n} −`, drawCode(text, replaced(first + n)))),
      ...after.split(/\r?\n/).map((text) => quoteLine("added", "+", drawCode(text)))];
  });
}

/**
 * @param {Model} model
 * @param {Entry} entry
 */
function drawFix(model, { finding, changes }) {
  const { fix } = finding;
  const flags = fix.safety === "safe" ? "--fix" : "--fix --unsafe-fixes";
  const diffs = [...groupBy(changes, (change) => change.file)].flatMap(([file, own]) => {
    const source = model.sources.get(file);
    return source?.state !== "current" ? [] : [
      file !== finding.file && html("span", "place", file),
      html("div", "quote", drawChanges(source.lines, own))];
  });
  const isElsewhere = !diffs.length && keyOf(fix) !== keyOf(finding);
  return fix.description && html("div", "fix",
    html("p", "", html("strong", "", "Fix: "), fix.description, " ",
      fix.edits.length > 0 && html("code", "flag", flags), " ",
      isElsewhere && html("span", "place", placeName(fix))),
    diffs, isElsewhere && quote(fix), fix.run && html("p", "", describeRun(fix.run)));
}

/** @param {{outcome: string, reason?: string}} run */
function describeRun({ outcome, reason }) {
  if (outcome === "not-run") return `The edit was not run, since ${reason}.`;
  const stored = outcome === "same-bits" ? "bits" : "values, within rounding";
  return `Run before and after the edit, small launches stored the same ${stored}.`;
}

/**
 * Links to the launches that have the fault, each with what it costs there.
 * @param {string} title
 * @param {Entry[]} entries
 */
function drawLaunchLinks(title, entries) {
  return entries.length > 0 && html("div", "launches", html("span", "muted", title),
    html("ul", "notes",
      entries.slice(0, MOST_LAUNCHES_LINKED).map(({ row, finding, gain }) => row && html("li", "",
        html("a", { href: linkTo(row, finding) }, row.kernel.name + launchName(row)),
        ` · ${finding.severity}`, gain && ` · ${gain}`)),
      entries.length > MOST_LAUNCHES_LINKED
        && html("li", "", `and ${entries.length - MOST_LAUNCHES_LINKED} more`)));
}

/**
 * The other lines of the fault.
 * @param {Entry} entry
 */
function drawOtherPlaces({ finding, row }) {
  const sites = finding.alsoAt ?? [];
  const lines = [...groupBy(sites, placeName)].map(([name, [site]]) => {
    const label = site.file === finding.file ? `line ${site.line}` : name;
    return row ? html("a", { href: linkTo(row, site) }, label) : label;
  });
  return sites.length > 0 && html("p", "also-at",
    `The same fault is at ${counted(sites.length, "more place")}: `,
    lines.flatMap((line, index) => index ? [", ", line] : [line]));
}

/**
 * @param {Model} model
 * @param {Entry} entry
 * @param {Row | undefined} shown The launch whose page this is.
 */
function drawFindingBody(model, entry, shown) {
  const { finding, row } = entry;
  const others = (model.bySite.get(siteOf(entry)) ?? []).filter((other) => other.row !== row);
  return html("div", "body",
    html("p", "muted",
      row ? html("a", { href: linkTo(row, finding) }, placeName(finding)) : placeName(finding),
      row && !shown && ` · in ${row.kernel.name}${launchName(row)}`,
      ` · ${finding.certainty} · `,
      html("abbr", { title: model.summaries.get(finding.check) }, finding.check)),
    quote(finding),
    html("ul", "notes", finding.notes.map((note) => keyOf(note) === keyOf(finding)
      ? html("li", "", note.message)
      : html("li", "", note.message, " ", html("span", "place", placeName(note)), quote(note)))),
    drawOtherPlaces(entry),
    row && picturesAt(row, [finding]),
    drawFix(model, entry),
    drawLaunchLinks("Other launches with this fault:", others));
}

/**
 * @param {Model} model
 * @param {Entry} entry
 * @param {Row} [shown]
 */
export function drawFinding(model, entry, shown, isOpen = false) {
  const { finding } = entry;
  return disclosure("finding", [
    html("span", `badge ${finding.severity}`, finding.severity),
    html("span", "gain", entry.gain),
    html("span", "message", finding.message),
    html("span", "place", shown?.kernel.file === finding.file ? `line ${finding.line}`
      : placeName(finding)),
  ], () => drawFindingBody(model, entry, shown), isOpen);
}

/**
 * Empty if the run hid no warning.
 * @param {Model} model
 */
export function hiddenWarnings({ suppressed, report: { accepted = 0 } }) {
  const causes = [suppressed > 0 && `${suppressed} by a NOLINT comment or a filter`,
    accepted > 0 && `${accepted} by the baseline`].filter(Boolean);
  return causes.length ? `${counted(suppressed + accepted, "warning is", "warnings are")} hidden: `
    + `${causes.join(" and ")}.` : "";
}

/**
 * Says what an empty list of findings means. It means "none" only if nothing was left out.
 * @param {Model} model
 * @param {Row} [row] The launch whose list it is.
 */
export function explainNoFindings(model, row) {
  const { report: { errors, skipped }, rows } = model;
  const hasOmissions = (row ? [row] : rows).some(({ kernel }) => isPartial(kernel))
    || skipped.some((one) => !row || !one.kernel);
  const doubt = errors.length ? `the run failed with ${counted(errors.length, "error")}`
    : hasOmissions ? "not everything was analysed" : "";
  return html("p", "muted", doubt
    ? ["None is listed, but ", html("a", { href: "#not-analysed" }, doubt), "."]
    : !rows.length ? "None is listed, since no kernel was analysed."
      : hiddenWarnings(model) ? "None is listed." : "There are none.");
}

/**
 * @param {Model} model
 * @returns {View}
 */
export function findingsView(model) {
  const hidden = hiddenWarnings(model) && html("p", "hidden-warnings", hiddenWarnings(model));
  if (!model.entries.length) {
    return { element: panel("Findings", explainNoFindings(model), hidden) };
  }
  const list = html("div", "findings");
  const { more, show } = pager(list, (/** @type {Entry} */ entry) => drawFinding(model, entry));
  const textOf = (/** @type {Entry} */ entry) => {
    const { check, severity, kernel, file, message } = entry.finding;
    const names = (model.bySite.get(siteOf(entry)) ?? []).map(({ row }) => row?.wholeName);
    return [check, severity, kernel, file, message, ...names].join(" ");
  };
  const { element, follow } =
    filterBox("Filter by check, severity, kernel or file", model.entries, textOf, show);
  return {
    element: panel("Findings, the most important first", hidden, element, list, more), follow };
}
