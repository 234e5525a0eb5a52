// What the server sends and takes. docs/serve.md describes each field.

/** @typedef {"white" | "black"} Side */
/** @typedef {"draw" | "take-back"} OfferKind */

/**
 * @typedef {object} Position
 * @property {string} fen
 * @property {[string, string] | null} last
 * @property {string | null} check
 * @property {Record<Side, string>} captured
 */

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
 * @property {string[]} legal
 * @property {Clock | null} clock
 * @property {{by: Side, offer: OfferKind} | null} offer
 * @property {{result: string, text: string} | null} outcome
 */

/** @typedef {{type: "refused", code: string, message: string}} Refusal */
/** @typedef {State | Refusal | {type: "welcome", side: Side | null} | {type: "beat"}} Message */

/**
 * @typedef {{type: "move", move: string, ply: number}
 *   | {type: "offer" | "accept" | "decline", offer: OfferKind}
 *   | {type: "resign"}} Request
 */

/** @typedef {{id: string, side: Side, token: string, invitation?: string}} Ticket */
/** @typedef {{name: string, fen: string, custom: string}} Variant */

export {};
