/** The engine, in a worker of its own. It speaks UCI. */
export interface Engine {
  /**
   * Sends commands, one on each line, once those of earlier calls are done, and gives all their replies. A `go` is
   * done at its `bestmove`. It rejects if the engine fails or is ended first.
   */
  ask(commands: string): Promise<string[]>;

  /** Cuts short every search that has been asked for so far. Each still gives its `bestmove`. */
  stop(): void;

  /** Sends a command at once, even if earlier ones are not done. */
  send(command: string): void;

  /** Hears each line of reply as it comes. It returns a function that ends the listening. */
  listen(listener: (line: string) => void): () => void;

  /** Ends the worker at once. Until then, Node.js does not exit. */
  quit(): void;
}

/** Starts an engine. It rejects if the engine's files cannot be loaded. */
export function start(): Promise<Engine>;
