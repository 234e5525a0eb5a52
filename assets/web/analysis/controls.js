// Connects the buttons and keys of the analysis board to what they do.

/** @import {Side} from "../types.js" */
/** @import {AnalysisPage} from "./page.js" */

import { ask, byId, copy, explain, field, make, notify, setText } from "../dom.js";
import { other } from "../players.js";
import { postJson, send } from "../server.js";
import { onKey, onTypedMove, showSteps } from "../steps.js";
import { Editor } from "./editor.js";
import { openTree, read } from "./open.js";
import { Retry } from "./retry.js";
import { faults, numbered } from "./review.js";
import { endOfLine, promote, prose, remove, setProse } from "./tree.js";

const ENGINE_SETTINGS = "tabiya.engine";

/** @param {unknown} error */
const complain = (error) => notify(explain(error));

/** @param {AnalysisPage} page */
function wireBrowsing(page) {
  showSteps({
    first: () => page.visit(page.analysis.root),
    back: () => page.visit(page.analysis.current.parent),
    forward: () => page.visit(page.analysis.current.children[0]),
    latest: () => page.visit(endOfLine(page.analysis.current)),
    flip: () => {
      page.board.bottom = page.analysis.bottom = other(page.analysis.bottom);
      if (page.isSaved) page.save();
      page.showCurrent();
    },
  });
  const visitSibling = (/** @type {number} */ offset) => {
    const siblings = page.analysis.current.parent?.children ?? [];
    page.visit(siblings[siblings.indexOf(page.analysis.current) + offset]);
  };
  onKey("ArrowUp", () => visitSibling(-1));
  onKey("ArrowDown", () => visitSibling(1));
  onKey("b", () => page.playBest());
}

/** @param {AnalysisPage} page */
function wireTreeEditing(page) {
  byId("promote").onclick = () => {
    promote(page.analysis.current);
    page.changed();
  };
  byId("delete").onclick = () => {
    const [before, node] = [structuredClone(page.analysis.toJSON()), page.analysis.current];
    remove(node);
    page.analysis.current = node.parent ?? node;
    page.changed();
    byId("undo").hidden = false;
    byId("undo").onclick = () => {
      page.replace(before);
      page.changed();
    };
  };
  byId("comment").onclick = async () => {
    const node = page.analysis.current;
    setText(byId("commenting-title"), node.parent ? `Comment on ${numbered(node)}` : "Comment before the first move");
    field("comment-text").value = prose([...node.preface, ...node.comments]);
    if (!(await ask("commenting"))) return;
    setProse(node, field("comment-text").value);
    page.changed();
  };
}

/** @param {AnalysisPage} page */
function wireMoves(page) {
  /** @type {Retry | undefined} */
  let retry;
  // Moves that are typed quickly must not overtake each other.
  let played = Promise.resolve();
  const play = (/** @type {string} */ move) => {
    played = played
      .then(() => (retry ?? page).play(move))
      .catch((error) => {
        if (retry) retry.redraw();
        else page.showCurrent();
        complain(error);
      });
  };
  page.board.onMove = play;
  onTypedMove((move) => (notify(""), play(move)));
  for (const side of /** @type {Side[]} */ (["white", "black"])) {
    byId(`retry-${side}`).onclick = () => {
      const { analysis, engine } = page;
      page.mode = "retry";
      analysis.bottom = side;
      const finish = (/** @type {typeof analysis.root} */ node) => {
        [retry, page.mode, analysis.current] = [undefined, "browse", node];
        page.changed();
      };
      retry = new Retry({ analysis, engine, draw: page.draw.bind(page), finish }, faults(analysis, side));
      retry.ask().catch(complain);
      byId("next-fault").focus({ preventScroll: true });
      scrollTo(0, 0);
    };
  }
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
      read(editor.fen, { variant: page.variant.name }).then(({ tree }) => tree && openTree(tree)).catch(complain);
    };
  };
  byId("stop-editing").onclick = () => {
    page.mode = "browse";
    page.showCurrent();
  };
}

/** @param {AnalysisPage} page */
async function download(page) {
  const pgn = await (await send("/analysis/export", postJson(page.analysis))).blob();
  const link = make("a", { href: URL.createObjectURL(pgn), download: `tabiya-${page.id}.pgn` });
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
  byId("copy-fen").onclick = () => page.step && copy(page.step.position.fen, byId("copy-fen"));
}
