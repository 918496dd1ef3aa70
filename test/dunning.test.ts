// The nightly dunning example as it is, with real processes, a real mail server and kill -9.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { belfry, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";
import { smtpReply, startEndpoint, startMailServer } from "./support/sending.ts";

const FILES = ["nightly-dunning", "dun-customer"].map(
  (name) => new URL(`../examples/${name}.yaml`, import.meta.url).pathname,
);
const PATIENCE = { timeout: 60_000, interval: 50 };
const [INVOICES, CUSTOMERS, PER_PAGE, BEFORE_CRASH] = [3000, 240, 100, 100];
const addressOf = (number) => `c${number % CUSTOMERS}@example.com`;
const UNKNOWN = addressOf(200);

function answerOfApi({ url }) {
  const from = Number(new URL(url, "http://api").searchParams.get("cursor"));
  const data = Array.from({ length: PER_PAGE }, (_, n) => ({
    customer: addressOf(from + n),
    number: from + n,
    total: 0.1,
  }));
  return [200, { data, next: from + PER_PAGE < INVOICES ? from + PER_PAGE : null }];
}

it("mails every customer once and posts the right summary, with kill -9 in the middle", async () => {
  const [api, slack] = [await startEndpoint(answerOfApi), await startEndpoint()];
  const delivered = [];
  let capacity = BEFORE_CRASH;
  const mail = await startMailServer({
    disabledCommands: ["STARTTLS"],
    async onData(stream, { envelope }, done) {
      const [raw, [{ address }]] = [await text(stream), envelope.rcptTo];
      if (address === UNKNOWN) done(smtpReply(550, "No such mailbox"));
      // The others hang, and are in flight at the crash.
      else if (delivered.length < capacity) done(null, String(delivered.push({ address, raw })));
    },
  });
  const flags = ["--data-dir", scratchFolder(), ...[api, slack, mail].flatMap(({ host }) => ["--allow-host", host])];
  let server = await serve(flags);
  onTestFinished(() => server.stop("SIGKILL"));
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${server.key}` };
    const response = await fetch(`${server.url}/v1${path}`, { method, headers, body: JSON.stringify(body) });
    expect(response.ok).toBe(true);
    return response.json();
  };
  await call("PUT", "/vars/api", { value: api.url });
  await call("PUT", "/secrets/SLACK_URL", { value: `${slack.url}/hook` });
  await call("PUT", "/connections/mail", { type: "smtp", url: mail.url, from: "billing@example.com" });
  await call("POST", "/publish", { automations: FILES.map((file) => readFileSync(file, "utf8")) });
  const { id } = await call("POST", "/automations/nightly-dunning/runs", {});
  const run = () => call("GET", `/runs/${id}`);
  await expect
    .poll(async () => (await run()).steps[1]?.children, PATIENCE)
    .toMatchObject({ succeeded: BEFORE_CRASH, active: 20 });

  await server.stop("SIGKILL");
  capacity = Infinity;
  server = await serve(flags);
  await expect.poll(async () => (await run()).status, PATIENCE).toBe("succeeded");
  const everyone = Array.from({ length: CUSTOMERS }, (_, number) => addressOf(number));
  expect(delivered.map(({ address }) => address).sort()).toEqual(everyone.filter((each) => each !== UNKNOWN).sort());
  expect(slack.requests.map(({ body }) => JSON.parse(body))).toEqual([{ text: "239 reminded, 1 failed" }]);
  expect(api.requests).toHaveLength(INVOICES / PER_PAGE);
  expect((await run()).steps[1].output.results[0]).toEqual({
    key: addressOf(0),
    status: "succeeded",
    result: { total: 1.3 },
  });
  const shown = await belfry(["runs", "show", id], { env: { BELFRY_URL: server.url, BELFRY_API_KEY: server.key } });
  expect(shown.stdout).toContain("its children: 239 succeeded, 1 failed");
}, 150_000);

it("previews with its child on the command line, and warns without it", async () => {
  const results = JSON.stringify({
    fetch: { body: { data: [{ customer: "ada@example.com", number: 7, total: 480 }] } },
  });
  const { stdout, stderr } = await belfry(["preview", ...FILES, "--results", "-"], { input: results });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/calls dun-customer for 1 item.*A run of dun-customer.*€480.00 is overdue/s);
  expect((await belfry(["preview", FILES[0]])).stderr).toContain('The preview does not have "dun-customer"');
});
