// What must be the same on every attempt at a mail, and is not known when its step is entered. It goes with its run.
import type { FetchedFile } from "../core/steps/action.ts";
import type { Instant } from "../core/time/units.ts";

export interface StepRef {
  runId: string;
  position: number;
}

export interface AttachmentRef extends StepRef {
  workspaceId: number;
  /** Its index in the step's `attachments`. */
  place: number;
}

export interface KeptAttachment {
  place: number;
  /** A file's, in bytes. */
  size: number;
  /** An invitation's. */
  sequence: number | null;
}

export interface InvitationVersion {
  /** A digest of its uid, which may hold a secret. */
  uid: string;
  /** When its step was entered. */
  madeAt: Instant;
}

export interface AttachmentReads {
  ofStep(step: StepRef): Promise<KeptAttachment[]>;
  file(ref: AttachmentRef): Promise<FetchedFile | undefined>;
  /** Of the invitations with this uid that were made no later. One from after `now` is from before the clock was set back. */
  highestSequence(workspaceId: number, version: InvitationVersion, now: Instant): Promise<number | null>;
}

/** The first to add an attachment decides what it is. Adding it again changes nothing. */
export interface AttachmentWrites {
  addFile(ref: AttachmentRef, file: FetchedFile, size: number): Promise<void>;
  addInvitation(ref: AttachmentRef, version: InvitationVersion, sequence: number): Promise<void>;
}
