// Connects the buttons and keys of the analysis board to what they do.

/** @import {Side} from "../types.js" */
/** @import {AnalysisPage} from "./page.js" */
/** @import {Exercise} from "./retry.js" */

import { ask, byId, complain, copy, field, make, notify } from "../dom.js";
import { other } from "../players.js";
import { onKey, onTypedMove, showSteps } from "../steps.js";
import { showPuzzles } from "./coach.js";
import { editComments } from "./comment.js";
import { Editor } from "./editor.js";
import { openTree, read } from "./open.js";
import { nextRound } from "./puzzles.js";
import { Retry, exerciseOf } from "./retry.js";
import { faults } from "./review.js";
import { branchOf, endOfLine } from "./tree.js";

const ENGINE_SETTINGS = "tabiya.engine";

/** @param {AnalysisPage} page */
function wireBrowsing(page) {
  showSteps({
    first: () => page.visit(page.analysis.root),
    back: () => page.visit(page.target.parent),
    forward: () => page.visit(page.target.children[0]),
    latest: () => page.visit(endOfLine(page.target)),
    flip: () => {
      page.board.bottom = page.analysis.bottom = other(page.analysis.bottom);
      page.showCurrent();
    },
  });
  const visitSibling = (/** @type {number} */ offset) => {
    const siblings = page.target.parent?.children ?? [];
    page.visit(siblings[siblings.indexOf(page.target) + offset]);
  };
  onKey("ArrowUp", () => visitSibling(-1));
  onKey("ArrowDown", () => visitSibling(1));
  onKey("b", () => page.playBest());
}

/** @param {AnalysisPage} page */
function wireTreeEditing(page) {
  const change = (/** @type {"promote" | "delete"} */ type, /** @type {number | null | undefined} */ node) => {
    if (typeof node === "number") page.edit({ type, node }).catch(complain);
  };
  byId("promote").onclick = () => change("promote", branchOf(page.analysis.current)?.id);
  byId("delete").onclick = () => change("delete", page.analysis.current.id);
  byId("comment").onclick = () => editComments(page.analysis.current, (edit) => page.edit(edit));
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    byId(way).onclick = () => page.change((notebook) => notebook.takeBack(way)).catch(complain);
  }
  byId("rename").onclick = () => {
    field("new-name").value = page.analysis.name;
    ask("renaming", () => page.edit({ type: "rename", name: field("new-name").value }));
  };
}

/** @param {AnalysisPage} page */
function wireMoves(page) {
  /** @type {Retry | undefined} */
  let retry;
  const play = (/** @type {string} */ move) => {
    const trying = page.mode === "retry" ? retry : undefined;
    (trying ?? page).play(move).catch((error) => {
      trying?.redraw();
      complain(error);
    });
  };
  page.board.onMove = play;
  onTypedMove((move) => (notify(""), play(move)));
  /** @type {(title: string, exercises: Exercise[]) => void} */
  const practise = (title, exercises) => {
    if (exercises.length === 0) return showPuzzles();
    page.mode = "retry";
    retry = new Retry(page, title, exercises, ({ node }) => {
      [retry, page.mode] = [undefined, "browse"];
      page.change(async () => node).catch(complain);
      showPuzzles();
    });
    retry.ask().catch(complain);
    byId("next-fault").focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  for (const side of /** @type {Side[]} */ (["white", "black"])) {
    byId(`retry-${side}`).onclick = () => {
      page.analysis.bottom = side;
      practise("Try again", faults(page.analysis, side).map((node) => exerciseOf(page.analysis, node)));
    };
  }
  byId("train").onclick = () => practise("Puzzle", nextRound(page.variants));
  byId("reveal").onclick = () => retry?.reveal().catch(complain);
  byId("next-fault").onclick = () => retry?.next().catch(complain);
  byId("stop-retry").onclick = () => retry?.stop();
}

/** @param {AnalysisPage} page */
function wireEditor(page) {
  byId("set-up").onclick = () => {
    page.mode = "edit";
    const editor = new Editor(page.board, page.variant, page.step?.position.fen ?? page.analysis.fen);
    scrollTo(0, 0);
    byId("editor").onsubmit = (event) => {
      event.preventDefault();
      read(editor.fen, { variant: page.variant.name }).then((imported) => openTree(page, imported)).catch(complain);
    };
  };
  byId("stop-editing").onclick = () => {
    page.mode = "browse";
    page.showCurrent();
  };
}

/** @param {AnalysisPage} page */
async function download(page) {
  const pgn = await page.inTurn(() => page.notebook.pgn());
  const link = make("a", { href: URL.createObjectURL(pgn), download: `tabiya-${page.notebook.id.slice(0, 8)}.pgn` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Call it before the page starts the engine. */
export function restoreEngineSettings() {
  const [on, lines] = localStorage.getItem(ENGINE_SETTINGS)?.split(" ") ?? ["true", "3"];
  field("engine-on").checked = on === "true";
  field("line-count").value = lines;
}

/** @param {AnalysisPage} page */
export function wireControls(page) {
  wireBrowsing(page);
  wireTreeEditing(page);
  wireMoves(page);
  wireEditor(page);
  byId("engine-on").onchange = byId("line-count").onchange = () => {
    page.showCurrent();
    localStorage.setItem(ENGINE_SETTINGS, `${field("engine-on").checked} ${field("line-count").value}`);
  };
  byId("start-review").onclick = () => page.review();
  byId("export").onclick = () => download(page).catch(complain);
  byId("copy-link").onclick = () => page.notebook.keep().then(() => copy(location.href, byId("copy-link")), complain);
  byId("copy-fen").onclick = () => page.step && copy(page.step.position.fen, byId("copy-fen"));
}
