// The dialog for a move's comments. It closes only once they are stored, or are given up on purpose.

/** @import {Edit, Place} from "../types.js" */
/** @import {Node} from "./tree.js" */

import { ask, byId, field, setText } from "../dom.js";
import { numbered } from "./review.js";
import { prose, withProse } from "./tree.js";

/**
 * Fills a field, and gives a way to get the edit that has been typed in it, if any.
 * @param {string} id
 * @param {Place} place
 * @param {string[]} from
 * @returns {() => Edit[]}
 */
function bind(id, place, from) {
  field(id).value = prose(from);
  const shown = field(id).value;
  return () => (field(id).value === shown ? [] : [{ type: "comment", place, from, to: withProse(from, field(id).value) }]);
}

/**
 * @param {Node} node
 * @param {(edit: Edit) => Promise<unknown>} store
 */
export async function editComments(node, store) {
  const { id, preface, comments } = node;
  setText(byId("commenting-title"), id === null ? "Comment before the first move" : `Comment on ${numbered(node)}`);
  byId("preface-field").hidden = !prose(preface);
  const fields = [bind("comment-text", id === null ? "start" : { after: id }, comments)];
  if (id !== null) fields.push(bind("preface-text", { before: id }, preface));
  const edits = () => fields.flatMap((typed) => typed());
  const save = async () => {
    for (const edit of edits()) await store(edit);
  };
  onbeforeunload = (event) => void (edits().length > 0 && event.preventDefault());
  let isDone = false;
  while (!isDone) isDone = Boolean(await ask("commenting", save)) || edits().length === 0 || confirm("Throw away what you have typed?");
  onbeforeunload = null;
}
