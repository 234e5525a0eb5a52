// The page of one game, for a player or a watcher.

/** @import {Board} from "./board.js" */
/** @import {Seat} from "./seats.js" */
/** @import {GameVariant, Message, Position, Request, State} from "./types.js" */

import { ask, byId, capitalised, complain, copy, field, notify, onPress, setText } from "./dom.js";
import { Engine } from "./engine.js";
import { showGuide } from "./guide.js";
import { isUnderWay, listMoves, markMove, showPanel } from "./panel.js";
import { other, showClocks, showPlayers } from "./players.js";
import { sitDown } from "./seats.js";
import { Connection, call } from "./server.js";
import { onTypedMove, showSteps } from "./steps.js";

export class GamePage {
  /** @type {State | undefined} */
  #state;
  /** @type {GameVariant | undefined} */
  #variant;
  #stateCameAt = 0;
  #online = false;
  /** @type {Promise<Position[]> | undefined} Fetched when someone first looks back. */
  #history;
  /** @type {{ply: number, position: Position} | undefined} An earlier position that is on show. */
  #past;
  /** @type {Request | undefined} What was last sent, until the server is heard from. */
  #unanswered;
  /** @type {{request: Request, fen: string | undefined} | undefined} A move that was under way when the connection went. */
  #stranded;
  #engine = new Engine();
  /** @type {(state: State) => void} */
  onState = () => {};

  /**
   * @param {Board} board
   * @param {string} id
   * @param {Seat | undefined} seat
   */
  constructor(board, id, seat) {
    this.board = board;
    this.id = id;
    this.seat = seat;
    board.bottom = seat?.side ?? "white";
    board.onMove = (move) => this.#play(move);
    this.connection = new Connection(`/games/${id}/socket`, { type: "hello", token: seat?.token }, {
      message: (/** @type {Message} */ message) => this.#hear(message),
      lost: (retrying) => this.#lose(retrying),
    });
    this.#wireControls();
    this.#wireBrowsing();
    this.#wireLinks();
    setInterval(() => this.#tick(), 100);
  }

  #wireControls() {
    const answer = (/** @type {"accept" | "decline"} */ type) => {
      if (this.#state?.offer) this.#send({ type, offer: this.#state.offer.offer });
    };
    onPress("accept", () => answer("accept"));
    onPress("decline", () => answer("decline"));
    onPress("draw", () => this.#send({ type: "offer", offer: "draw" }));
    onPress("take-back", () => this.#send({ type: "offer", offer: "take-back" }));
    onPress("resign", async () => (await ask("resigning")) && this.#send({ type: "resign" }));
    byId("hint").onclick = () => this.#hint();
    onPress("rematch", () => call(`/games/${this.id}/rematch`, { token: this.seat?.token }).then(sitDown).catch(complain));
    onTypedMove((move) => this.#play(move));
  }

  #wireBrowsing() {
    showSteps({
      first: () => this.#visit(0),
      back: () => this.#visit(this.#ply - 1),
      forward: () => this.#visit(this.#ply + 1),
      latest: () => this.#visit(Infinity),
      flip: () => {
        this.board.bottom = other(this.board.bottom);
        this.#draw();
      },
    });
  }

  #wireLinks() {
    const watching = `${location.origin}/game/${this.id}`;
    const invitation = field("invitation-link");
    if (this.seat?.invitation) invitation.value = `${watching}#invitation=${this.seat.invitation}`;
    invitation.onfocus = () => invitation.select();
    byId("copy-invitation").onclick = () => copy(invitation.value, byId("copy-invitation"));
    byId("local-only").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    byId("review").setAttribute("href", `/analysis?game=${this.id}&side=${this.board.bottom}`);
    byId("pgn").setAttribute("href", `/api/games/${this.id}/pgn`);
    byId("watch").setAttribute("href", watching);
    byId("watch").onclick = (event) => {
      event.preventDefault();
      copy(watching, byId("watch"));
    };
  }

  /** How many moves lead to the position on show. */
  get #ply() {
    return this.#past?.ply ?? this.#state?.moves.length ?? 0;
  }

  /** @param {string} move */
  #play(move) {
    this.#send({ type: "move", move, ply: this.#state?.moves.length ?? 0 });
  }

  #hint() {
    if (!this.#state) return;
    const { variant, start, coordinates } = this.#state;
    this.#past = undefined;
    this.#draw();
    setText(byId("hint-text"), "Looking for a move…");
    this.#engine.run({ type: "hint", variant, fen: start, moves: coordinates }, (message) => {
      if (message.type === "lines" && !message.done) return;
      this.#dropHint();
      const best = message.type === "lines" ? message.lines[0]?.moves[0] : undefined;
      if (!best) return;
      this.board.decorate([{ squares: best.squares, kind: "better" }]);
      setText(byId("hint-text"), `Hint: ${best.san}`);
    });
  }

  #dropHint() {
    this.#engine.stop();
    this.board.decorate([]);
    setText(byId("hint-text"), "");
  }

  /** @param {Request} request */
  #send(request) {
    const sent = this.#online && this.connection.send(request);
    notify(sent ? "" : "that was not sent: there is no connection");
    if (!sent) return this.#draw();
    this.#unanswered = request;
    this.connection.expectAnswer();
  }

  /** @param {Message} message */
  #hear(message) {
    if (message.type === "beat") return;
    if (message.type === "welcome") {
      notify("");
      this.#online = true;
      this.#variant = message.variant;
      return;
    }
    this.#unanswered = undefined;
    if (message.type === "state") this.#update(message);
    else notify(message.message);
    this.#draw();
  }

  /** @param {boolean} retrying */
  #lose(retrying) {
    this.#online = false;
    if (this.#unanswered?.type === "move") this.#stranded = { request: this.#unanswered, fen: this.#state?.position.fen };
    if (this.#stranded) notify("the server has not answered your move; it will be sent again as soon as there is a connection");
    else if (this.#unanswered) notify("the server has not answered that; try again when there is a connection");
    this.#unanswered = undefined;
    this.#draw();
    setText(byId("status"), retrying ? "Reconnecting…" : "This game cannot be opened");
  }

  /** @param {State} state */
  #update(state) {
    const before = this.#state;
    this.#state = state;
    this.#stateCameAt = performance.now();
    if (String(before?.moves) !== String(state.moves)) {
      this.#history = this.#past = undefined;
      this.#dropHint();
      listMoves(state, (ply) => this.#visit(ply));
      const last = state.moves.at(-1);
      setText(byId("spoken"), last ? `${capitalised(other(state.turn))} played ${last}` : "");
      if (before) notify("");
    } else if (before?.offer && before.offer.by === this.seat?.side && !state.offer && !state.outcome) {
      notify("your opponent declined");
    }
    if (this.#stranded?.fen === state.position.fen && !state.outcome) this.#send(this.#stranded.request);
    this.#stranded = undefined;
    this.onState(state);
  }

  /** @param {number} wanted */
  async #visit(wanted) {
    const ply = Math.max(0, wanted);
    try {
      const history = (this.#history ??= call(`/games/${this.id}/positions`));
      const positions = await history;
      if (history !== this.#history) return;
      this.#past = ply < positions.length - 1 ? { ply, position: positions[ply] } : undefined;
      this.#dropHint();
      this.#draw();
    } catch (error) {
      this.#history = undefined;
      complain(error);
    }
  }

  #draw() {
    const state = this.#state;
    const variant = this.#variant;
    if (!state || !variant) return;
    const me = this.seat?.side ?? null;
    const position = this.#past?.position ?? state.position;
    const mayMove = this.#online && !this.#past && state.turn === me;
    this.board.show(position, variant, mayMove ? state.legal : []);
    showPlayers(state, position, this.board.bottom, variant);
    showGuide(variant);
    if (this.#online) showPanel(state, me, variant);
    // The engine and the analysis board know rules only by their name.
    if (!variant.offered) byId("hint").hidden = byId("review").hidden = true;
    markMove(this.#ply);
    byId("invitation").hidden = !this.seat?.invitation || isUnderWay(state) || Boolean(state.outcome);
    this.#tick();
  }

  #tick() {
    if (this.#state) showClocks(this.#state, performance.now() - this.#stateCameAt);
  }
}
