import type { z } from "zod";
import type { BulkJobView, bulkRequest } from "../contract/bulk.ts";
import type { PageQuery, PageView } from "../contract/page.ts";
import type { runFilter } from "../contract/runs.ts";
import { type ClientOptions, download, segment, send } from "./transport.ts";

/** Many runs at once, by a filter. */
export class BulkClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async start(body: z.input<typeof bulkRequest>): Promise<BulkJobView> {
    return send(this.#options, "POST", "/v1/bulk", { body });
  }

  async list(query: PageQuery = {}): Promise<PageView<BulkJobView>> {
    return send(this.#options, "GET", "/v1/bulk", { query });
  }

  async get(id: string): Promise<BulkJobView> {
    return send(this.#options, "GET", `/v1/bulk/${segment(id)}`, {});
  }

  async stop(id: string): Promise<BulkJobView> {
    return send(this.#options, "POST", `/v1/bulk/${segment(id)}/stop`, {});
  }

  /** The answer's body is the CSV, to be read as it comes. */
  async openCsv(query: z.input<typeof runFilter> = {}): Promise<Response> {
    return download(this.#options, "/v1/runs.csv", "text/csv", { query });
  }
}
