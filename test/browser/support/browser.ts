// One Chromium for each test file, and pages that fail their test when they misbehave.
import { type Browser, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { findChromium } from "../../../scripts/setup/browser.js";
import { uninspectedFaults } from "./inspect.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];
const FRUGAL = [
  // Without a graphics card, Chromium would emulate one.
  "--disable-gpu",
  "--disable-software-rasterizer",
  // A page lives for seconds, which does not repay optimising its code.
  "--js-flags=--no-maglev --no-turbofan",
];
/** Intercepting requests would stop them too, but slows every one down and turns the cache off. */
const NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
/** With the context's setting alone, each new connection restarts a request, until Chromium gives up on it. */
const ANY_CERTIFICATE = "--ignore-certificate-errors";
/** Text is then as wide in the headless shell as in the whole browser. */
const NO_HINTING = "--font-render-hinting=none";
/** Playwright puts its clock into every frame, also into the one that shows a mail and runs no script. */
const INJECTION_BLOCKED = "Blocked script execution in 'about:srcdoc'";
const PATIENCE_MS = 30_000;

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

let launched: Promise<Browser> | undefined;

export async function closeBrowser(): Promise<void> {
  const browser = launched;
  launched = undefined;
  await (await browser)?.close();
}

/** Its test fails on a console error, a request to another host, or a serious fault in what it shows last. */
export async function watchedPage(origin: string, options: PageOptions = {}): Promise<Page> {
  const { viewport = { width: 1360, height: 860 }, zone = "Europe/Berlin", expectedFailures = [] } = options;
  launched ??= chromium.launch({
    executablePath: findChromium(),
    args: [...QUIET, ...FRUGAL, NO_OTHER_HOSTS, ANY_CERTIFICATE, NO_HINTING],
  });
  const context = await (await launched).newContext({
    baseURL: origin,
    ignoreHTTPSErrors: origin.startsWith("https:"),
    viewport,
    timezoneId: zone,
    locale: "en-GB",
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(PATIENCE_MS);

  const faults: string[] = [];
  context.on("weberror", (thrown) => faults.push(`Uncaught: ${thrown.error().stack}`));
  context.on("console", (message) => {
    const failure = /^Failed to load resource: (?:.* status of |net::)(\w+)/.exec(message.text())?.[1];
    if (message.type() !== "error" || expectedFailures.map(String).includes(failure)) return;
    if (message.text().startsWith(INJECTION_BLOCKED) || options.expectedError?.test(message.text())) return;
    faults.push(`Console error: ${message.text()} (${message.location().url})`);
  });
  context.on("request", (request) => {
    if (![origin, ...(options.otherOrigins ?? [])].includes(new URL(request.url()).origin))
      faults.push(`Request to another host: ${request.url()}`);
  });

  const page = await context.newPage();
  onTestFinished(async ({ task }) => {
    try {
      if (!page.isClosed() && page.url().startsWith(origin)) {
        if (task.result?.state === "fail") console.log(`${page.url()} shows:\n${await page.innerText("body")}`);
        faults.push(...(await uninspectedFaults(page)));
      }
    } finally {
      await context.close();
    }
    expect(faults).toEqual([]);
  });
  return page;
}
