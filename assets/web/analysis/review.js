// A game's review: the graph, each side's accuracy, and the list of faults.

/** @import {Side, Summary} from "../types.js" */
/** @import {Analysis, Node} from "./tree.js" */

import { byId, capitalised, field, make, setText, shape } from "../dom.js";
import { JUDGEMENT_GLYPHS, annotated, givenGlyph, isFaultedByOthers } from "./moves.js";
import { endOfLine, moveNumber, mover } from "./tree.js";

/** @type {Side[]} */
const SIDES = ["white", "black"];

/** A click this near to a fault's dot means the fault. */
const SNAP_PX = 7;

/**
 * @param {Analysis} analysis
 * @param {Side} [side]
 */
export const faults = (analysis, side) => analysis.reviewed.filter((node) => node.review?.fault && (side ?? mover(node)) === mover(node));

/** @param {Node} node */
export const numbered = (node) => `${moveNumber(node.ply)} ${annotated(node)}`;

/** @param {Node} node its move with the review's glyph alone */
export const judged = ({ ply, san, review }) => `${moveNumber(ply)} ${san}${review?.fault ? JUDGEMENT_GLYPHS[review.fault.judgement] : ""}`;

/**
 * @param {Node[]} nodes the start, and then each move
 * @param {number} first White's chances at the start
 * @param {(node: Node) => void} visit
 */
function drawGraph(nodes, first, visit) {
  const last = nodes.length - 1;
  const points = nodes.map((node, index) => `${index} ${-(node.review?.chances ?? first)}`);
  const dots = nodes.flatMap(({ review }, index) =>
    review?.fault ? [shape("path", { class: `dot ${review.fault.judgement}`, d: `M${points[index]}h0` })] : [],
  );
  const graph = shape(
    "svg",
    { viewBox: `0 -1.15 ${last} 2.3`, preserveAspectRatio: "none" },
    shape("path", { class: "area", d: `M0 1.15L${points.join("L")}V1.15z` }),
    shape("path", { class: "axis", d: `M0 0H${last}` }),
    shape("path", { id: "cursor" }),
    ...dots,
  );
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    const distance = (/** @type {Node} */ node) =>
      Math.abs(left + (width * (node.ply - nodes[0].ply)) / last - clientX) - (node.review?.fault ? Math.min(SNAP_PX, width / last) : 0);
    visit(nodes.reduce((nearest, node) => (distance(node) < distance(nearest) ? node : nearest)));
  };
  return graph;
}

/** @param {Summary} summary */
function tallyRows(summary) {
  const percent = (/** @type {number | null} */ accuracy) => (accuracy === null ? "–" : `${Math.round(accuracy)}%`);
  /** @type {[label: string, className: string, value: (side: Side) => string | number][]} */
  const rows = [
    ["Accuracy", "accuracy", (side) => percent(summary[side].accuracy)],
    ["Inaccuracies", "inaccuracy", (side) => summary[side].inaccuracies],
    ["Mistakes", "mistake", (side) => summary[side].mistakes],
    ["Blunders", "blunder", (side) => summary[side].blunders],
  ];
  return rows.map(([label, className, value]) =>
    make("tr", { className }, make("th", { scope: "row" }, label), ...SIDES.map((side) => make("td", {}, String(value(side))))),
  );
}

/**
 * @param {Analysis} analysis
 * @param {(node: Node) => void} visit
 */
export function showReview(analysis, visit) {
  const { reviewed, review, root } = analysis;
  const end = endOfLine(root);
  const hasReview = review !== null && reviewed.length > 0;
  byId("summary").hidden = byId("graph").hidden = !hasReview;
  byId("start-review").hidden = end === root || (hasReview && reviewed.includes(end));
  setText(byId("start-review"), hasReview ? "Review again" : "Review the game");
  if (!hasReview) return;
  byId("graph").replaceChildren(drawGraph([root, ...reviewed], review.chances, visit));
  byId("tallies").replaceChildren(...tallyRows(review));
  byId("given-marks").hidden = !reviewed.some(isFaultedByOthers);
  for (const side of SIDES) field(`retry-${side}`).disabled = faults(analysis, side).length === 0;
  const items = faults(analysis).map((node) => {
    const move = make("b", { className: node.review?.fault?.judgement }, judged(node));
    const reason = node.review?.fault?.reason.slice(node.san.length) ?? "";
    const onclick = () => {
      visit(node);
      // On a small screen this list is far below the board.
      scrollTo(0, 0);
    };
    return make("li", {}, make("button", { value: String(node.ply), onclick }, move, reason));
  });
  byId("faults").replaceChildren(...items);
}

/** @param {Analysis} analysis says what the review makes of the move on the board */
export function markReview({ current, reviewed }) {
  const index = reviewed.indexOf(current);
  document.getElementById("cursor")?.setAttribute("d", index < 0 ? "" : `M${index + 1} -2v4`);
  const list = byId("faults");
  for (const button of list.querySelectorAll("button")) {
    const isCurrent = index >= 0 && button.value === String(current.ply);
    button.setAttribute("aria-current", String(isCurrent));
    if (isCurrent) list.scrollTop = button.offsetTop - (list.clientHeight - button.offsetHeight) / 2;
  }
  showVerdict(current);
}

/** @param {Node} node */
function showVerdict(node) {
  const [fault, verdict] = [node.review?.fault, byId("verdict")];
  verdict.hidden = !fault && !(node.review && isFaultedByOthers(node));
  const source = givenGlyph(node) ? make("small", {}, `Tabiya's review. The ${givenGlyph(node)} came with the game.`) : "";
  if (!fault) return verdict.replaceChildren(make("p", {}, "No fault."), source);
  const title = make("b", { className: fault.judgement }, `${capitalised(fault.judgement)}. `);
  verdict.replaceChildren(make("p", {}, title, `${fault.better[0].san} was best.`), make("p", {}, fault.reason), source);
}
