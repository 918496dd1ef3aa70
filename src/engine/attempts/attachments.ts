import { createHash } from "node:crypto";
import { BUDGETS, ByteBudget } from "../../core/byte-budget.ts";
import { formatBytes, LIMITS } from "../../core/limits.ts";
import { InvalidValue, Refusal } from "../../core/problem.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { ActionResult, AttachmentContent, FetchedFile, SendOptions } from "../../core/steps/action.ts";
import { stoppedBy } from "../../core/steps/action.ts";
import type { UrlAttachment } from "../../core/steps/email/attachments.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import { sequenceAt } from "../../core/steps/email/invitation.ts";
import type { Signal } from "../../core/steps/signal.ts";
import { SECOND } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { AttachmentRef, KeptAttachment } from "../../store/attachments.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { ConnectionSender } from "../connections/connection-sender.ts";
import type { Environment } from "../environment.ts";
import type { UnqueuedLimits } from "./unqueued-limits.ts";

/** How long a mail waits for room in the limits of an attachment's connection. It is then tried again later. */
const PATIENCE_MS = 30 * SECOND;

/** One attempt at a mail. `mail` has its secrets in it. */
export interface MailAttempt {
  run: StoredRun;
  mail: Mail;
  signal: Signal;
  options: SendOptions;
  send(attachments: AttachmentContent[]): Promise<ActionResult>;
}

/**
 * Fetches a mail's files and numbers its invitations. Both are stored before the mail first leaves, and every
 * attempt sends what is stored, so two nodes that overlap still send the same.
 */
export class Attachments {
  readonly #environment: Environment;
  readonly #connections: ConnectionSender;
  readonly #limits: UnqueuedLimits;
  readonly #budget = new ByteBudget(BUDGETS.attachments);

  constructor(environment: Environment, connections: ConnectionSender, limits: UnqueuedLimits) {
    this.#environment = environment;
    this.#connections = connections;
    this.#limits = limits;
  }

  async send(attempt: MailAttempt): Promise<ActionResult> {
    const { run, mail } = attempt;
    const { attachments = [] } = mail;
    if (attachments.every((each) => "text" in each)) return attempt.send([]);
    const { attachments: stored } = this.#environment.store.read;
    let kept = await stored.ofStep(refOf(run, 0));
    for (const [place, attachment] of attachments.entries()) {
      if ("text" in attachment || kept.some((each) => each.place === place)) continue;
      assertMailFits(sizeOf(kept));
      if ("calendar" in attachment) await this.#number(refOf(run, place), attachment.calendar.uid, mail);
      else {
        const failure = await this.#fetch(attempt, attachment, (file) => this.#keep(refOf(run, place), file));
        if (failure) return failure;
      }
      kept = await stored.ofStep(refOf(run, 0));
    }
    assertMailFits(sizeOf(kept));
    return this.#withRoom(run, sizeOf(kept), async () => {
      const contents = attachments.map((): AttachmentContent => ({}));
      for (const { place, sequence } of kept)
        contents[place] =
          sequence === null ? { file: (await stored.file(refOf(run, place))) as FetchedFile } : { sequence };
      return attempt.send(contents);
    });
  }

  /** For a test, which has no stored run and only one attempt. */
  sendUnstored(attempt: MailAttempt): Promise<ActionResult> {
    const { attachments = [], date } = attempt.mail;
    const most = attachments.some((each) => "url" in each) ? LIMITS.attachmentBytesOfMail : 0;
    return this.#withRoom(attempt.run, most, async () => {
      const contents = attachments.map((): AttachmentContent => ({ sequence: sequenceAt(Date.parse(date)) }));
      let size = 0;
      for (const [place, attachment] of attachments.entries()) {
        if (!("url" in attachment)) continue;
        const failure = await this.#fetch(attempt, attachment, (file) => {
          size += bytesIn(file);
          contents[place] = { file };
        });
        if (failure) return failure;
        assertMailFits(size);
      }
      return attempt.send(contents);
    });
  }

  async #withRoom(run: StoredRun, bytes: number, send: () => Promise<ActionResult>): Promise<ActionResult> {
    const room = this.#budget.reserve(run.automationId, bytes);
    try {
      await room?.granted;
      return await send();
    } finally {
      room?.release();
    }
  }

  /** Gives the mail's result if the file could not be had. The file counts as a large answer until `keep` is done. */
  async #fetch(
    { run, signal, options: { timeoutMs, automationId } }: MailAttempt,
    { name, url, connection }: UrlAttachment,
    keep: (file: FetchedFile) => Promise<void> | void,
  ): Promise<ActionResult | undefined> {
    const request = { method: "GET", url, headers: {} };
    const options: SendOptions = { timeoutMs, automationId, isDownload: true };
    const explain = (reason: string): string => `The attachment ${quote(name)} could not be fetched. ${reason}`;
    const { workspaceId } = run;
    const get = async (): Promise<ActionResult> => {
      if (signal.aborted) return stoppedBy(signal);
      if (connection === undefined) return this.#environment.perform("http", request, signal, options);
      return this.#connections.send({ workspaceId, name: connection, stepType: "http" }, request, signal, options);
    };
    try {
      const result = await this.#limits.within(workspaceId, connection, get, PATIENCE_MS);
      if (result.outcome === "succeeded") return void (await keep(result.file as FetchedFile));
      if (result.outcome === "interrupted") return result;
      // The rest of the result would be taken as news of the mail, or of its connection.
      const { error, isRetryable, awaitsConnection = false } = result;
      return {
        outcome: "failed",
        error: { ...error, message: explain(error.message) },
        isRetryable: isRetryable || awaitsConnection,
      };
    } catch (error) {
      if (error instanceof Refusal)
        return { outcome: "failed", error: { code: error.code, message: explain(error.message) }, isRetryable: true };
      throw error instanceof InvalidValue ? new InvalidValue(error.code, explain(error.message)) : error;
    } finally {
      signal.release();
    }
  }

  #keep(ref: AttachmentRef, file: FetchedFile): Promise<void> {
    return this.#environment.store.write(({ attachments }) => attachments.addFile(ref, file, bytesIn(file)));
  }

  /** A calendar takes the version with the highest number, so one that was made later gets a higher one, even in the same second. */
  #number(ref: AttachmentRef, uid: string, { date }: Mail): Promise<void> {
    const { store, clock } = this.#environment;
    const version = { uid: createHash("sha256").update(uid).digest("base64url"), madeAt: Date.parse(date) };
    return store.write(async ({ attachments }) => {
      const highest = await attachments.highestSequence(ref.workspaceId, version, clock.now());
      await attachments.addInvitation(ref, version, Math.max(sequenceAt(version.madeAt), (highest ?? -1) + 1));
    });
  }
}

function refOf({ id, workspaceId, progress }: StoredRun, place: number): AttachmentRef {
  return { runId: id, workspaceId, position: (progress.step as StepRecord).position, place };
}

function bytesIn({ base64 }: FetchedFile): number {
  return Buffer.byteLength(base64, "base64");
}

function sizeOf(kept: KeptAttachment[]): number {
  return kept.reduce((sum, { size }) => sum + size, 0);
}

function assertMailFits(bytes: number): void {
  if (bytes <= LIMITS.attachmentBytesOfMail) return;
  const limit = formatBytes(LIMITS.attachmentBytesOfMail);
  throw new InvalidValue(
    "too_large",
    `The fetched attachments add up to more than ${limit}. Send links to some of them.`,
  );
}
