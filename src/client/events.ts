import type { z } from "zod";
import type { EventView, eventsQuery, ReceiptView, ReplayedView, ReplayView } from "../contract/events.ts";
import type { PageQuery, PageView } from "../contract/page.ts";
import type { SourceView } from "../contract/sources.ts";
import type { sentEvent } from "../core/event/event.ts";
import { type Call, type ClientOptions, segment, send } from "./transport.ts";

export type SentEvent = z.input<typeof sentEvent>;

/** Events, and the webhook sources that they come from. */
export class EventsClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async send(event: SentEvent): Promise<ReceiptView> {
    return this.#send("POST", "/v1/events", { body: event });
  }

  /** All or none. */
  async sendMany(events: SentEvent[]): Promise<{ data: ReceiptView[] }> {
    return this.#send("POST", "/v1/events", { body: events });
  }

  async list(query: z.input<typeof eventsQuery> = {}): Promise<PageView<EventView>> {
    return this.#send("GET", "/v1/events", { query });
  }

  async get(id: string): Promise<EventView> {
    return this.#send("GET", `/v1/events/${segment(id)}`);
  }

  async replay(id: string, automation?: string): Promise<ReplayView> {
    return this.#send("POST", `/v1/events/${segment(id)}/replay`, { body: { automation } });
  }

  async countMissed(automation: string): Promise<{ count: number }> {
    return this.#send("GET", `/v1/automations/${segment(automation)}/missed-events`);
  }

  async replayMissed(automation: string): Promise<ReplayedView> {
    return this.#send("POST", `/v1/automations/${segment(automation)}/missed-events/replay`);
  }

  async listSources(query: PageQuery = {}): Promise<PageView<SourceView>> {
    return this.#send("GET", "/v1/sources", { query });
  }

  async saveSource(name: string, definition: unknown): Promise<SourceView> {
    return this.#send("PUT", `/v1/sources/${segment(name)}`, { body: definition });
  }

  async renewSource(name: string): Promise<SourceView> {
    return this.#send("POST", `/v1/sources/${segment(name)}/renew`);
  }

  async deleteSource(name: string): Promise<void> {
    return this.#send("DELETE", `/v1/sources/${segment(name)}`);
  }

  #send<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    return send(this.#options, method, path, call);
  }
}
