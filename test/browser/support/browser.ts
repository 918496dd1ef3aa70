// Pages that fail their test when they misbehave.
import type { ConsoleMessage, Page, Request, WebError } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { borrowContext } from "./contexts.ts";
import { uninspectedFaults } from "./inspect.ts";

/** Playwright puts its clock into every frame, also into the one that shows a mail and runs no script. */
const INJECTION_BLOCKED = "Blocked script execution in 'about:srcdoc'";

export const PHONE = { width: 390, height: 800 };

export interface PageOptions {
  viewport?: { width: number; height: number };
  /** The viewer's. Default: Europe/Berlin. */
  zone?: string;
  /** Chromium logs every failed request as an error. These statuses, or names such as ERR_FAILED, are meant. */
  expectedFailures?: (number | string)[];
  /** Another error in the console that is meant. */
  expectedError?: RegExp;
  /** Servers of the test's own that the page is meant to go to. */
  otherOrigins?: string[];
}

/** Its test fails on a console error, a request to another host, or a serious fault in what it shows last. */
export async function watchedPage(origin: string, options: PageOptions = {}): Promise<Page> {
  const { viewport, zone = "Europe/Berlin", expectedFailures = [] } = options;
  const { context, giveBack } = await borrowContext({ origin, zone });

  const faults: string[] = [];
  const onError = (thrown: WebError) => faults.push(`Uncaught: ${thrown.error().stack}`);
  const onMessage = (message: ConsoleMessage) => {
    const failure = /^Failed to load resource: (?:.* status of |net::)(\w+)/.exec(message.text())?.[1];
    if (message.type() !== "error" || expectedFailures.map(String).includes(failure)) return;
    if (message.text().startsWith(INJECTION_BLOCKED) || options.expectedError?.test(message.text())) return;
    faults.push(`Console error: ${message.text()} (${message.location().url})`);
  };
  const onRequest = (request: Request) => {
    if (![origin, ...(options.otherOrigins ?? [])].includes(new URL(request.url()).origin))
      faults.push(`Request to another host: ${request.url()}`);
  };
  context.on("weberror", onError).on("console", onMessage).on("request", onRequest);

  const page = await context.newPage();
  if (viewport) await page.setViewportSize(viewport);
  onTestFinished(async ({ task }) => {
    try {
      if (!page.isClosed() && page.url().startsWith(origin)) {
        if (task.result?.state === "fail") console.log(`${page.url()} shows:\n${await page.innerText("body")}`);
        faults.push(...(await uninspectedFaults(page)));
      }
    } finally {
      context.off("weberror", onError).off("console", onMessage).off("request", onRequest);
      await giveBack();
    }
    expect(faults).toEqual([]);
  });
  return page;
}
