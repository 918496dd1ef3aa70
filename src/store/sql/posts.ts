import type { Instant } from "../../core/time/units.ts";
import type { KeptPost, PostReads, PostWrites, SealedPost } from "../posts.ts";
import type { Sql } from "./sql.ts";
import { type Fragment, sql } from "./statement.ts";

type Row = Pick<KeptPost, "id" | "workspaceId" | "source" | "receivedAt"> & { summary: string };

const COLUMNS = sql`id, workspace_id AS "workspaceId", source, received_at AS "receivedAt", summary`;

export class SqlPosts implements PostReads, PostWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async list(workspaceId: number, source: string): Promise<KeptPost[]> {
    const query = sql`SELECT ${COLUMNS} FROM source_posts WHERE ${ofSource(workspaceId, source)} ORDER BY seq DESC`;
    return (await this.#db.rows<Row>(query)).map(postOf);
  }

  async find(workspaceId: number, source: string, id: string): Promise<SealedPost | undefined> {
    const query = sql`SELECT ${COLUMNS}, sealed FROM source_posts WHERE id = ${id} AND ${ofSource(workspaceId, source)}`;
    const row = await this.#db.row<Row & { sealed: string }>(query);
    return row && { ...postOf(row), sealed: row.sealed };
  }

  async add(post: SealedPost): Promise<void> {
    const statement = sql`
      INSERT INTO source_posts (id, workspace_id, source, received_at, is_refused, stored_bytes, summary, subject, sealed)
      VALUES (${post.id}, ${post.workspaceId}, ${post.source}, ${post.receivedAt}, ${Number(post.outcome === "refused")},
        ${post.sealed.length}, ${summaryOf(post)}, ${post.subject ?? null}, ${post.sealed})`;
    await this.#db.run(statement);
  }

  async setResult(post: KeptPost): Promise<void> {
    const statement = sql`
      UPDATE source_posts SET is_refused = ${Number(post.outcome === "refused")}, summary = ${summaryOf(post)},
        subject = ${post.subject ?? null}
      WHERE id = ${post.id}`;
    await this.#db.run(statement);
  }

  async trim(workspaceId: number, source: string, room: { posts: number; bytes: number }): Promise<void> {
    const statement = sql`
      DELETE FROM source_posts WHERE seq IN (
        SELECT seq FROM (
          SELECT seq, count(*) OVER newer AS posts, sum(stored_bytes) OVER newer AS bytes
          FROM source_posts WHERE ${ofSource(workspaceId, source)}
          WINDOW newer AS (PARTITION BY is_refused ORDER BY seq DESC)
        ) AS kept WHERE posts > ${room.posts} OR bytes > ${room.bytes})`;
    await this.#db.run(statement);
  }

  async removeAll(workspaceId: number, source: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM source_posts WHERE ${ofSource(workspaceId, source)}`);
  }

  async prune(before: Instant, limit: number): Promise<number> {
    const statement = sql`
      DELETE FROM source_posts WHERE seq IN (SELECT seq FROM source_posts WHERE received_at < ${before} LIMIT ${limit})`;
    return this.#db.run(statement);
  }
}

function ofSource(workspaceId: number, source: string): Fragment {
  return sql`workspace_id = ${workspaceId} AND source = ${source}`;
}

function summaryOf({ method, bytes, outcome, reason, eventCount, eventIds }: KeptPost): string {
  return JSON.stringify({ method, bytes, outcome, reason, eventCount, eventIds });
}

function postOf({ summary, ...row }: Row): KeptPost {
  return { ...row, ...JSON.parse(summary) };
}
