import { EventEmitter, once } from "node:events";
import { type Connection, concurrencyOf, type SmtpSettings } from "../../core/resources/connection.ts";
import { SECOND } from "../../core/time/units.ts";
import { Session } from "./session.ts";

/** Short, because the server counts an idle session against the limit that another node may need. */
export const IDLE_MS = 2 * SECOND;

/** Keeps sessions for the next message, and at most as many sockets for a connection as its concurrency. */
export class SessionPool {
  /** By connection: how many sessions are in use, idle or closing. */
  readonly #counts = new Map<string, number>();
  /** In the order of their last use, each with the timer that closes it. */
  readonly #idle = new Map<Session, NodeJS.Timeout>();
  /** Emits a connection's id when one of its sessions becomes idle or has closed. */
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /**
   * An idle session, or one that has yet to be opened. The engine claims no more attempts than
   * the concurrency, so this waits only for a socket that is closing, or beside a test message.
   */
  async take(connection: Connection<SmtpSettings>, mayReuse: boolean, signal: AbortSignal): Promise<Session> {
    const { id, settings } = connection;
    for (;;) {
      signal.throwIfAborted();
      // The one used last, so that those that are not needed close.
      const idle = [...this.#idle.keys()].findLast((session) => session.connection.id === id);
      const count = this.#counts.get(id) ?? 0;
      if (idle && mayReuse && idle.serves(connection)) {
        this.#endIdling(idle);
        return idle;
      }
      if (idle) void this.discard(idle);
      else if (count < (concurrencyOf(settings) as number)) {
        this.#counts.set(id, count + 1);
        return new Session(connection);
      } else await once(this.#changes, id, { signal });
    }
  }

  keep(session: Session): void {
    this.#idle.set(
      session,
      setTimeout(() => void this.discard(session), IDLE_MS),
    );
    this.#changes.emit(session.connection.id);
  }

  async discard(session: Session): Promise<void> {
    const { id } = session.connection;
    this.#endIdling(session);
    await session.quit();
    const count = (this.#counts.get(id) as number) - 1;
    if (count === 0) this.#counts.delete(id);
    else this.#counts.set(id, count);
    this.#changes.emit(id);
  }

  async closeIdle(): Promise<void> {
    await Promise.all([...this.#idle.keys()].map((session) => this.discard(session)));
  }

  #endIdling(session: Session): void {
    clearTimeout(this.#idle.get(session));
    this.#idle.delete(session);
  }
}
