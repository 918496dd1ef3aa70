import type { Socket } from "node:net";
import { hostname } from "node:os";
import { isDeepStrictEqual } from "node:util";
import type { SendMailOptions } from "nodemailer";
import MailComposer from "nodemailer/lib/mail-composer";
import SMTPConnection, { type SMTPConnectionSendInfo } from "nodemailer/lib/smtp-connection";
import XOAuth2 from "nodemailer/lib/xoauth2";
import type { Connection, SmtpSettings } from "../../core/resources/connection.ts";
import { parseMailbox } from "../../core/steps/email/address.ts";
import { HOUR, SECOND } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { CLOSING, type SmtpError } from "./explain.ts";
import { greetingName, requiresTls, serverOf } from "./server.ts";
import { connectGuarded } from "./socket.ts";

// The attempt's own timeouts end it, and none is longer than this.
const NO_TIMEOUT_MS = 2 * HOUR;
const QUIT_MS = SECOND;

/** `sent` lasts from the end of a message's data until the server accepts it. A failure leaves the stage as it was. */
export type Stage = "connecting" | "greeting" | "ready" | "sent";

/** One socket to a mail server, which takes one message after another. */
export class Session {
  readonly connection: Connection<SmtpSettings>;
  stage: Stage = "connecting";
  readonly #ending = new AbortController();
  #socket: Socket | undefined;
  #smtp: SMTPConnection | undefined;
  #isTlsRequired = true;

  constructor(connection: Connection<SmtpSettings>) {
    this.connection = connection;
  }

  /** Whether it is open, and was opened with these settings and credentials. */
  serves(connection: Connection<SmtpSettings>): boolean {
    return this.#smtp?.destroyed === false && isDeepStrictEqual(this.connection, connection);
  }

  async open(list: AllowList, { triesStartTls }: { triesStartTls: boolean }): Promise<void> {
    const { settings, credentials } = this.connection;
    const server = serverOf(settings);
    const socket = await connectGuarded(list, server, this.#ending.signal);
    this.#socket = socket;
    this.stage = "greeting";
    this.#isTlsRequired = server.secure || requiresTls(this.connection, socket.remoteAddress as string);
    const smtp = new SMTPConnection({
      ...server,
      connection: socket,
      name: greetingName(hostname(), settings),
      requireTLS: this.#isTlsRequired,
      ignoreTLS: !triesStartTls && !this.#isTlsRequired,
      // Where plain text would do, encryption with an unknown certificate is no worse.
      tls: { rejectUnauthorized: this.#isTlsRequired },
      connectionTimeout: NO_TIMEOUT_MS,
      greetingTimeout: NO_TIMEOUT_MS,
      socketTimeout: NO_TIMEOUT_MS,
    });
    // An idle session can break too, and an error that nobody hears ends the process.
    this.#smtp = smtp.on("error", () => undefined);
    await this.#ask((done) => smtp.connect(done));
    if (credentials && smtp.allowsAuth) {
      const { username: user = parseMailbox(settings.from).address, password } = credentials;
      const login = settings.auth
        ? { user, oauth2: new XOAuth2({ user, accessToken: password }) }
        : { user, pass: password };
      await this.#ask((done) => smtp.login(login, done));
    }
    this.stage = "ready";
  }

  /** Whether opening failed at a STARTTLS that the connection can do without. */
  failedAtOptionalTls({ command, responseCode }: SmtpError): boolean {
    if (this.#isTlsRequired || responseCode === CLOSING) return false;
    return command === "STARTTLS" || this.#smtp?.upgrading === true;
  }

  /** Calls `onSent` at the end of the data, from when the server may deliver the message whatever happens. */
  async send(message: SendMailOptions, onSent: () => void): Promise<SMTPConnectionSendInfo> {
    const mime = new MailComposer(message).compile();
    // nodemailer reads the stream only once the server has asked for the data.
    const data = mime.createReadStream().once("end", () => {
      this.stage = "sent";
      onSent();
    });
    const info = await this.#ask<SMTPConnectionSendInfo>((done) => this.#smtp?.send(mime.getEnvelope(), data, done));
    this.stage = "ready";
    return info;
  }

  /** Resolves once the socket is closed, since the server counts it until then. */
  async quit(): Promise<void> {
    const socket = this.#socket;
    if (socket === undefined || socket.closed) return;
    const timer = setTimeout(() => this.destroy(), QUIT_MS);
    this.#smtp?.quit();
    await new Promise((closed) => socket.once("close", closed));
    clearTimeout(timer);
  }

  destroy(): void {
    this.#ending.abort();
  }

  /** nodemailer tells of a failure by the callback or by an event, and of some ends of the socket not at all. */
  #ask<Answer>(start: (done: (error?: Error | null, answer?: Answer) => void) => void): Promise<Answer> {
    const [socket, smtp] = [this.#socket as Socket, this.#smtp as SMTPConnection];
    return new Promise((resolve, reject) => {
      const done = (error?: Error | null, answer?: Answer): void => {
        smtp.off("error", done);
        socket.off("close", onClose);
        if (error) reject(error);
        else resolve(answer as Answer);
      };
      const onClose = (): void => {
        // Its own account of the end, if it has one, says more, and so gets a turn first.
        setImmediate(() => {
          done(new Error("closed by the server"));
          smtp.close();
        });
      };
      smtp.on("error", done);
      socket.on("close", onClose);
      start(done);
    });
  }
}
