// Imports nothing but types from outside this folder, so that it stays small in a browser.

import type { z } from "zod";
import type {
  AutomationView,
  ListedAutomationView,
  PublishedView,
  PublishView,
  SavedView,
  TickView,
  VersionView,
} from "../contract/automations.ts";
import type { CalendarSummaryView, CalendarView, SavedCalendarView } from "../contract/calendars.ts";
import type { ConnectionRequest, ConnectionTestView, ConnectionView } from "../contract/connections.ts";
import type { MetricsView, metricsQuery } from "../contract/metrics.ts";
import type { PageQuery, PageView } from "../contract/page.ts";
import type { SecretView, VariableView } from "../contract/resources.ts";
import type { runsQuery, startRequest, wakeRequest } from "../contract/runs.ts";
import type { ListedDay } from "../core/days/calendar.ts";
import type { ForecastView, forecastRequest } from "../core/foresight/forecast.ts";
import type { NextView, nextRequest } from "../core/foresight/next.ts";
import type { PreviewView, previewRequest } from "../core/foresight/preview.ts";
import type { Problem } from "../core/problem.ts";
import type { RunSummaryView, RunView } from "../core/run/view.ts";
import { AccessClient } from "./access.ts";
import { BulkClient } from "./bulk.ts";
import { EventsClient } from "./events.ts";
import { type Call, type ClientOptions, segment, send } from "./transport.ts";

export type RunsQuery = z.input<typeof runsQuery>;
export type MetricsQuery = z.input<typeof metricsQuery>;
export type StartRequest = z.input<typeof startRequest>;
export type WakeRequest = z.input<typeof wakeRequest>;

export interface DraftGuard {
  /** The `etag` of the draft that was read. The request is refused if the draft has changed since. */
  ifMatch?: string | undefined;
}

export interface SaveGuard extends DraftGuard {
  /** With "*", the request is refused if there is an automation of that name already. */
  ifNoneMatch?: "*" | undefined;
}

/** One method for each route. Each throws `ApiError` or `ConnectionError`. */
export class BelfryClient {
  readonly access: AccessClient;
  readonly events: EventsClient;
  readonly bulk: BulkClient;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.access = new AccessClient(options);
    this.events = new EventsClient(options);
    this.bulk = new BulkClient(options);
  }

  async listAutomations(query: PageQuery = {}): Promise<PageView<ListedAutomationView>> {
    return this.#send("GET", "/v1/automations", { query });
  }

  async getAutomation(name: string): Promise<AutomationView> {
    return this.#send("GET", automationPath(name));
  }

  async saveDraft(name: string, definition: unknown, { ifMatch, ifNoneMatch }: SaveGuard = {}): Promise<SavedView> {
    const headers = { "if-match": ifMatch, "if-none-match": ifNoneMatch };
    return this.#send("PUT", automationPath(name), { body: definition, headers });
  }

  async publishDraft(name: string, { ifMatch }: DraftGuard = {}): Promise<PublishedView> {
    return this.#send("POST", `${automationPath(name)}/publish`, { headers: { "if-match": ifMatch } });
  }

  /** Saves and publishes all of them, or none. */
  async publish(automations: unknown[], { dryRun }: { dryRun?: boolean | undefined } = {}): Promise<PublishView> {
    return this.#send("POST", "/v1/publish", { body: { automations, dry_run: dryRun } });
  }

  async pause(name: string): Promise<AutomationView> {
    return this.#send("POST", `${automationPath(name)}/pause`);
  }

  async resume(name: string): Promise<AutomationView> {
    return this.#send("POST", `${automationPath(name)}/resume`);
  }

  async deleteAutomation(name: string, { cancelRuns }: { cancelRuns?: boolean | undefined } = {}): Promise<void> {
    return this.#send("DELETE", automationPath(name), { query: { cancel_runs: cancelRuns || undefined } });
  }

  async listVersions(name: string, query: PageQuery = {}): Promise<PageView<VersionView>> {
    return this.#send("GET", `${automationPath(name)}/versions`, { query });
  }

  async getVersion(name: string, version: number): Promise<VersionView> {
    return this.#send("GET", `${automationPath(name)}/versions/${version}`);
  }

  async listTicks(name: string, query: PageQuery = {}): Promise<PageView<TickView>> {
    return this.#send("GET", `${automationPath(name)}/ticks`, { query });
  }

  async getMetrics(name: string, query: MetricsQuery = {}): Promise<MetricsView> {
    return this.#send("GET", `${automationPath(name)}/metrics`, { query });
  }

  async startRun(
    name: string,
    body: StartRequest = {},
    { idempotencyKey }: { idempotencyKey?: string | undefined } = {},
  ): Promise<RunView> {
    return this.#send("POST", `${automationPath(name)}/runs`, { body, headers: { "idempotency-key": idempotencyKey } });
  }

  async listRuns(query: RunsQuery = {}): Promise<PageView<RunSummaryView>> {
    return this.#send("GET", "/v1/runs", { query });
  }

  async getRun(id: string): Promise<RunView> {
    return this.#send("GET", runPath(id));
  }

  async cancelRun(id: string): Promise<RunView> {
    return this.#send("POST", `${runPath(id)}/cancel`);
  }

  async retryRun(id: string): Promise<RunView> {
    return this.#send("POST", `${runPath(id)}/retry`);
  }

  async wakeRun(id: string, body: WakeRequest = {}): Promise<RunView> {
    return this.#send("POST", `${runPath(id)}/wake`, { body });
  }

  async listSecrets(query: PageQuery = {}): Promise<PageView<SecretView>> {
    return this.#send("GET", "/v1/secrets", { query });
  }

  async setSecret(name: string, value: string): Promise<SecretView> {
    return this.#send("PUT", `/v1/secrets/${segment(name)}`, { body: { value } });
  }

  async deleteSecret(name: string): Promise<void> {
    return this.#send("DELETE", `/v1/secrets/${segment(name)}`);
  }

  async listVariables(query: PageQuery = {}): Promise<PageView<VariableView>> {
    return this.#send("GET", "/v1/vars", { query });
  }

  async setVariable(name: string, value: string): Promise<VariableView> {
    return this.#send("PUT", `/v1/vars/${segment(name)}`, { body: { value } });
  }

  async deleteVariable(name: string): Promise<void> {
    return this.#send("DELETE", `/v1/vars/${segment(name)}`);
  }

  async listCalendars(query: PageQuery = {}): Promise<PageView<CalendarSummaryView>> {
    return this.#send("GET", "/v1/calendars", { query });
  }

  async getCalendar(name: string): Promise<CalendarView> {
    return this.#send("GET", `/v1/calendars/${segment(name)}`);
  }

  async setCalendar(
    name: string,
    days: ListedDay[],
    { ifMatch, ifNoneMatch }: SaveGuard = {},
  ): Promise<SavedCalendarView> {
    const headers = { "if-match": ifMatch, "if-none-match": ifNoneMatch };
    return this.#send("PUT", `/v1/calendars/${segment(name)}`, { body: { days }, headers });
  }

  async deleteCalendar(name: string): Promise<void> {
    return this.#send("DELETE", `/v1/calendars/${segment(name)}`);
  }

  async listConnections(query: PageQuery = {}): Promise<PageView<ConnectionView>> {
    return this.#send("GET", "/v1/connections", { query });
  }

  /** Credentials that are left out are kept, as long as the server's address stays the same. */
  async setConnection(name: string, body: ConnectionRequest): Promise<ConnectionView> {
    return this.#send("PUT", `/v1/connections/${segment(name)}`, { body });
  }

  async deleteConnection(name: string): Promise<void> {
    return this.#send("DELETE", `/v1/connections/${segment(name)}`);
  }

  /** Sends a real message. If that fails, the answer says why. */
  async testConnection(name: string, to: string): Promise<ConnectionTestView> {
    return this.#send("POST", `/v1/connections/${segment(name)}/test`, { body: { to } });
  }

  async check(automation: unknown): Promise<{ problems: Problem[] }> {
    return this.#send("POST", "/v1/check", { body: { automation } });
  }

  async next(body: z.input<typeof nextRequest>): Promise<NextView> {
    return this.#send("POST", "/v1/next", { body });
  }

  async preview(body: z.input<typeof previewRequest>): Promise<PreviewView> {
    return this.#send("POST", "/v1/preview", { body });
  }

  async forecast(body: z.input<typeof forecastRequest>): Promise<ForecastView> {
    return this.#send("POST", "/v1/forecast", { body });
  }

  #send<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    return send(this.#options, method, path, call);
  }
}

function automationPath(name: string): string {
  return `/v1/automations/${segment(name)}`;
}

function runPath(id: string): string {
  return `/v1/runs/${segment(id)}`;
}
