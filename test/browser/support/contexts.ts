// One Chromium for each worker, whose contexts serve one test after another.
// A renderer that has compiled the app once shows a page in half the time, so a blank page keeps it alive.
import { type Browser, type BrowserContext, chromium, type Page } from "playwright-core";
import { findChromium } from "../../../scripts/setup/browser.js";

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
const ONE_RENDERER = "--process-per-site";
const PATIENCE_MS = 30_000;

/** What cannot be changed in a context. */
export interface ContextKind {
  origin: string;
  zone: string;
}

export interface Loan {
  context: BrowserContext;
  /** Closes its pages, and forgets its cookies and storage. */
  giveBack(): Promise<void>;
}

let launched: Promise<Browser> | undefined;
/** The blank pages of the contexts that are free, by kind. */
const spares = new Map<string, Page[]>();

export async function borrowContext(kind: ContextKind): Promise<Loan> {
  const id = JSON.stringify(kind);
  const blank = spares.get(id)?.pop() ?? (await openContext(kind));
  const context = blank.context();
  return {
    context,
    async giveBack() {
      for (const page of context.pages()) if (page !== blank) await page.close();
      await context.clearCookies();
      await blank.evaluate(() => localStorage.clear());
      spares.set(id, [...(spares.get(id) ?? []), blank]);
    },
  };
}

async function openContext({ origin, zone }: ContextKind): Promise<Page> {
  launched ??= chromium.launch({
    executablePath: findChromium(),
    args: [...QUIET, ...FRUGAL, NO_OTHER_HOSTS, ANY_CERTIFICATE, NO_HINTING, ONE_RENDERER],
  });
  const context = await (await launched).newContext({
    baseURL: origin,
    ignoreHTTPSErrors: origin.startsWith("https:"),
    viewport: { width: 1360, height: 860 },
    timezoneId: zone,
    locale: "en-GB",
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const blank = await context.newPage();
  await blank.goto("/healthz");
  return blank;
}
