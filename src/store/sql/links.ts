import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { Link, LinkAnswer } from "../../core/links/addresses.ts";
import type { LinkQuestion, RunLink, RunLinkReads, RunLinkWrites } from "../links.ts";
import type { Sql } from "./sql.ts";
import { sql } from "./statement.ts";

const LINKS = {
  table: "run_links",
  columns: ["token_hash", "workspace_id", "run_id", "step", "language", "expires_at", "link"],
};

export class SqlRunLinks implements RunLinkReads, RunLinkWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async find(tokenHash: string): Promise<RunLink | undefined> {
    const row = await this.#db.row<Omit<RunLink, keyof Link> & { link: string }>(sql`
      SELECT token_hash AS "tokenHash", workspace_id AS "workspaceId", run_id AS "runId", step, language,
        expires_at AS "expiresAt", link
      FROM run_links WHERE token_hash = ${tokenHash}`);
    if (row === undefined) return undefined;
    const { link, ...rest } = row;
    return { ...rest, ...parseJson<Link>(link) };
  }

  async answers(questions: LinkQuestion[]): Promise<(LinkAnswer | undefined)[]> {
    const queries = questions.map(
      ({ runId, step }) => sql`
        SELECT link, answer FROM run_links WHERE run_id = ${runId} AND step = ${step} AND answer IS NOT NULL LIMIT 1`,
    );
    const found = await this.#db.rowsForEach<{ link: string; answer: string }>(queries);
    return found.map(([row]) => row && { ...JSON.parse(row.answer), link: parseJson(row.link) });
  }

  add(links: RunLink[]): Promise<void> {
    const rows = links.map(({ tokenHash, workspaceId, runId, step, language, expiresAt, type, data, label }) => [
      tokenHash,
      workspaceId,
      runId,
      step,
      language,
      expiresAt,
      stringifyJson({ type, data, label }),
    ]);
    return this.#db.insertMany(LINKS, rows, "ON CONFLICT (token_hash) DO UPDATE SET expires_at = excluded.expires_at");
  }

  answer(tokenHash: string, { at, eventId, isLate }: LinkAnswer): Promise<void> {
    const answer = JSON.stringify({ at, eventId, isLate });
    return this.#db.send(sql`UPDATE run_links SET answer = ${answer} WHERE token_hash = ${tokenHash}`);
  }
}
