import { pino } from "pino";
import { createAccess } from "../access/access.ts";
import { IdentityProvider } from "../access/identity-provider.ts";
import { ActionThread } from "../actions/thread/thread.ts";
import { createApp } from "../api/app.ts";
import type { App } from "../api/services.ts";
import { Telemetry } from "../api/telemetry.ts";
import { maskLogLine } from "../core/masking/log-line.ts";
import { InvalidValue } from "../core/problem.ts";
import { SHUTDOWN_GRACE_MS } from "../engine/attempts/worker.ts";
import type { Clock } from "../engine/clock.ts";
import { Engine } from "../engine/engine.ts";
import type { Log } from "../engine/environment.ts";
import { Loop } from "../engine/loop.ts";
import { packageFile } from "../package/files.ts";
import { StoreRefused, StoreUnavailable } from "../store/store.ts";
import { TaskQueue } from "../tasks/queue.ts";
import { TaskThread } from "../tasks/thread.ts";
import { Arrivals } from "./arrivals.ts";
import { forgetUrl, prepareDataDirectory, readOrCreateApiKey, recordUrl } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";
import { publishDemo } from "./demo.ts";
import { KeyAgreement } from "./key-agreement.ts";
import { listen } from "./listen.ts";
import { openStore } from "./open-store.ts";
import { ifPossible, patiently } from "./patience.ts";
import { forgetUnreadableSecrets, settleKeyring, stageOfRekey } from "./secret-key.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";
import { VERSION } from "./version.ts";

/** The thread holds nothing of a server, and ends by itself, so one serves the whole process. */
const TASKS = new TaskQueue(new TaskThread().perform);
const WEB_ROOT = packageFile("dist/web");

export interface RunningServer {
  url: string;
  /** Where a browser finds the web app. */
  webUrl: string;
  /** Which database it uses. It shows no password. */
  database: string;
  /** The link that creates the first admin, while there is none. */
  setupUrl: string | undefined;
  /** Where the key is, unless it was given. */
  apiKeyFile: string | undefined;
  demoAutomations: string[];
  /** What is left to do of a change of the secret key, if the server has two. */
  rekey: "due" | "done" | undefined;
  /** Resolves, with the reason, if the server cannot go on and must be closed. */
  failure: Promise<StartFailure>;
  /** Answers the requests that have come, and finishes or releases the actions in flight. */
  close(): Promise<void>;
}

/** Throws `StartFailure` for what its user can mend. No run or tick moves until the port is bound. */
export async function startServer(settings: ServerSettings, givenClock?: Clock): Promise<RunningServer> {
  const { dataDir, allowHosts, proxyVariables, retentionMs, publicUrl, trustedProxies } = settings;
  const opened: (() => Promise<unknown>)[] = [];
  const close = async (): Promise<void> => {
    for (const closeOne of opened.splice(0).reverse()) await closeOne();
  };
  try {
    const log = createLog(settings);
    prepareDataDirectory(dataDir);
    const arrivals = new Arrivals();
    const { store, clock: storeClock, database, close: closeStore } = await openStore(settings, arrivals.letIn, log);
    opened.push(closeStore);
    const clock = givenClock ?? storeClock;
    const userAgent = `Belfry/${VERSION}`;
    const actions = new ActionThread({ allowHosts, proxyVariables, now: clock.now, userAgent }, (error) =>
      log.error({ err: error }, "The thread of actions failed. Its attempts will be tried again."),
    );
    opened.push(() => actions.close());
    const keyring = await settleKeyring(settings, store);
    const agreement = new KeyAgreement(store, clock, keyring, settings);
    await agreement.join();
    if (settings.databaseUrl !== undefined) {
      const loop = new Loop(agreement, { clock, log });
      opened.push(() => loop.stop().then(() => agreement.leave()));
      loop.start();
    }
    // Only now, so that a stray node cannot delete the secrets of those that are running.
    if (settings.forgetSecrets) await patiently(() => forgetUnreadableSecrets(store, clock, keyring));
    const apiKey = settings.apiKey ?? readOrCreateApiKey(dataDir);

    const telemetry = new Telemetry();
    telemetry.watchProcess();
    const engine = new Engine({
      store,
      clock,
      random: Math.random,
      perform: actions.perform,
      observer: telemetry,
      log,
      retentionMs,
      keyring,
      publicUrl,
    });
    const provider = settings.oidc && new IdentityProvider(settings.oidc, { clock, log, perform: actions.perform });
    const access = createAccess({ store, clock, apiKey, keyring, provider, arePasswordsOff: settings.arePasswordsOff });
    const app = await createApp({
      engine,
      store,
      clock,
      telemetry,
      log,
      access,
      tasks: TASKS,
      webRoot: WEB_ROOT,
      publicUrl,
      trustedProxies,
      version: VERSION,
      onArrival: arrivals.note,
    });
    app.server.on("connection", arrivals.note);
    opened.push(() => Promise.all([stopListening(app), engine.stop()]));
    const { url, localUrl } = await listen(app, settings);
    await ifPossible(log, "Commands need --url to find this server.", async () => recordUrl(dataDir, localUrl));
    opened.push(async () => forgetUrl(dataDir));
    engine.start();

    const demoAutomations = settings.demo
      ? await ifPossible(log, "The demo is not published.", () => publishDemo(engine, store.read))
      : [];
    const webUrl = publicUrl ?? localUrl;
    const setup = await ifPossible(log, "There is no link for the first admin until the next start.", () =>
      access.links.issueSetup(),
    );
    return {
      url,
      webUrl,
      database,
      setupUrl: setup && webUrl + setup.path,
      apiKeyFile: settings.apiKey === undefined ? dataFiles(dataDir).apiKey : undefined,
      demoAutomations: demoAutomations ?? [],
      rekey: await stageOfRekey(store, keyring),
      failure: agreement.shutOut,
      close,
    };
  } catch (error) {
    await close();
    const isMendable =
      error instanceof StoreRefused || error instanceof StoreUnavailable || error instanceof InvalidValue;
    throw isMendable ? new StartFailure(error.message) : error;
  }
}

function createLog({ logLevel }: ServerSettings): Log {
  // A log on a full disk, or one that nobody reads any more, must not end the server.
  process.stderr.off("error", ignore).on("error", ignore);
  return pino(
    {
      level: logLevel,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      hooks: { streamWrite: maskLogLine },
      formatters: { level: (level) => ({ level }) },
    },
    process.stderr,
  );
}

function ignore(): void {}

async function stopListening(app: App): Promise<void> {
  const dropSlowCallers = setTimeout(() => app.server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await app.close();
  clearTimeout(dropSlowCallers);
}
