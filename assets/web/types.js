// What the server sends and takes. docs/server-api.md describes each field.

/** @typedef {"white" | "black"} Side */
/** @typedef {"draw" | "take-back"} OfferKind */

/**
 * @typedef {object} Position
 * @property {string} fen
 * @property {[string, string] | null} last
 * @property {string | null} check
 * @property {Record<Side, string>} captured
 */

/** @typedef {{result: string, text: string}} Outcome */
/** @typedef {{name: string, level: number | null, online: boolean}} Player */
/** @typedef {{white: number, black: number, running: Side | null, paused: boolean}} Clock */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {string} variant
 * @property {string} custom
 * @property {string | null} tc
 * @property {Record<Side, Player | null>} players
 * @property {Position} position
 * @property {Side} turn
 * @property {string[]} moves
 * @property {string} start
 * @property {string[]} coordinates
 * @property {string[]} legal
 * @property {Clock | null} clock
 * @property {{by: Side, offer: OfferKind} | null} offer
 * @property {Outcome | null} outcome
 * @property {Side | null} rematch
 */

/** @typedef {{type: "refused", code: string, message: string}} Refusal */
/** @typedef {State | Refusal | {type: "welcome", side: Side | null, variant: GameVariant} | {type: "beat"}} Message */

/**
 * @typedef {{type: "move", move: string, ply: number}
 *   | {type: "offer" | "accept" | "decline", offer: OfferKind}
 *   | {type: "resign"}} Request
 */

/** @typedef {{id: string, side: Side, token: string, invitation?: string}} Ticket */
/** @typedef {{title: string, names: Record<Side, string | null>, outcome: Outcome | null}} GameSummary */
/** @typedef {{level: number, rating: number | null}} Level */
/** @typedef {{name: string, title: string, fen: string, rules: string[], goal: string[], letters: string, pieces: NewPiece[]}} Variant */
/** @typedef {Variant & {offered: boolean}} GameVariant */

/**
 * @typedef {object} NewPiece
 * @property {string} letter
 * @property {string} name
 * @property {string} text
 * @property {string} figure
 * @property {string | null} badge
 * @property {string} from
 * @property {string[]} moves
 * @property {string[]} captures
 * @property {string[]} hurdles
 */

// The analysis board.

/** @typedef {{variant: string, fen: string, moves: string[]}} Line */
/** @typedef {{move: string, san: string, squares: [string, string] | null}} Played */
/** @typedef {{played: Played | null, position: Position, turn: Side, legal: string[], outcome: Outcome | null}} Step */

/** @typedef {{judgement: "inaccuracy" | "mistake" | "blunder", reason: string, comment: string, better: Played[]}} Fault */
/** @typedef {{eval: object | null, score: string, chances: number, fault: Fault | null}} Verdict */
/** @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Tally */
/** @typedef {{chances: number, white: Tally, black: Tally, moves: string[]}} Summary */

/**
 * @typedef {object} StoredNode
 * @property {number | null} parent
 * @property {string} move
 * @property {string} san
 * @property {number[]} nags
 * @property {string[]} preface
 * @property {string[]} comments
 * @property {Verdict} [review]
 */

/** @typedef {{variant: string, fen: string, ply: number, tags: [string, string][], comments: string[], nodes: StoredNode[]}} Tree */
/** @typedef {Tree & {version: number, changed: number, current: number | null, bottom: Side, review: Summary | null}} Stored */
/** @typedef {{tags?: [string, string][], result?: string, plies?: number, error?: string}} Listed */
/** @typedef {{tree?: Tree, fingerprint?: string | null, games?: Listed[], more?: boolean}} Imported */

/** @typedef {StoredNode & {id: number, rank: number, deleted: boolean}} KeptNode */
/** @typedef {Omit<Tree, "nodes"> & {revision: number, name: string, review: Summary | null, nodes: KeptNode[], undoable?: number[]}} News */
/** @typedef {"start" | {before: number} | {after: number}} Place */
/** @typedef {{made: number | null, node: number | null, news: News}} Edited */

/**
 * @typedef {{type: "play", after: number | null, moves: string[]}
 *   | {type: "delete" | "promote", node: number}
 *   | {type: "comment", place: Place, from: string[], to: string[]}
 *   | {type: "rename", name: string}
 *   | {type: "review", node: number, summary: Summary, verdicts: Verdict[]}
 *   | {type: "undo", revision: number}} Edit
 */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} variant
 * @property {[string, string][]} tags
 * @property {number} changed
 * @property {string | null} fingerprint
 * @property {number} comments
 * @property {number} variations
 * @property {boolean} reviewed
 */

/** @typedef {{variant: string, fen: string, ply: number, tags: [string, string][], played: Played, best: Played, reason: string}} Puzzle */
/** @typedef {{player: string, games: number, reviewed: number, puzzles: Puzzle[] | null}} Report */

/** @typedef {{result: string, moves: (Played & {result: string, dtz: number | null})[]}} Tablebase */

/**
 * @typedef {object} Lines
 * @property {"lines"} type
 * @property {number} id
 * @property {number} depth
 * @property {{score: string, chances: number, moves: Played[]}[]} lines
 * @property {[number, number, number] | null} wdl
 * @property {Tablebase | null} tablebase
 * @property {boolean} done
 */

/** @typedef {Omit<Summary, "moves"> & {type: "review", id: number, moves: Verdict[]}} Review */
/** @typedef {{type: "progress", id: number, done: number, total: number}} Progress */
/** @typedef {Lines | Review | Progress | Refusal | {type: "welcome"} | {type: "beat"}} EngineMessage */
/** @typedef {Line & {type: "analyse" | "hint" | "review" | "judge", lines?: number, drawn?: boolean}} EngineRequest */

export {};
