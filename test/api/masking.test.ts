import { describe, expect, it } from "vitest";
import { FETCHED_TOKEN, startStoredRig } from "../support/fixture.ts";
import { CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const TOKEN = "fetched-0123456789-abcdef";
const READ = "{{ steps.login.body.access_token }}";
const LOGIN = { id: "login", type: "http", url: "https://example.com/login" };
const TELL = {
  id: "tell",
  type: "emit",
  event: "signed.in",
  key: "ada",
  data: { link: `https://example.com/${READ}` },
};
const named = (name, definition) => ({ ...definition, name });

/** The last step is refused with an echo of its URL. */
async function failWithToken(steps, others = []) {
  const rig = await startRig();
  rig.onSend = ({ input: { url }, answer }) =>
    url.endsWith("/login")
      ? answer(200, {}, { access_token: TOKEN, expires_in: 3600 })
      : answer(url.includes("/use/") ? 401 : 200, {}, `Not for ${url}`);
  for (const each of [manual([LOGIN, ...steps, { ...CALL, url: `https://example.com/use/${READ}` }]), ...others])
    await rig.publish(each);
  return rig;
}

/** Every answer about runs and events, by path. */
async function everyView(rig) {
  const paths = ["/v1/runs.csv", "/v1/audit"];
  for (const list of ["/v1/runs", "/v1/events"]) {
    const all = `${list}?limit=1000`;
    paths.push(all, ...(await rig.get(all)).data.map(({ id }) => `${list}/${id}`));
  }
  const views = {};
  for (const path of paths) views[path] = JSON.stringify(await rig.get(path));
  return views;
}

async function expectHidden(rig, token) {
  for (const [path, text] of Object.entries(await everyView(rig))) expect(text, path).not.toContain(token);
  expect(JSON.stringify([rig.errors, rig.warnings])).not.toContain(token);
}

describe("a token that a step fetches", () => {
  it("is sent by later steps, after a restart and a retry too, and is in no view", async () => {
    const rig = await failWithToken([{ ...NOTE, message: `Got ${READ}` }, pause("1m")]);
    const { id } = await rig.start({});
    await rig.restartAt(rig.now);
    await rig.runFor("2m");
    expect(JSON.stringify(await rig.post(`/v1/runs/${id}/retry`))).not.toContain(TOKEN);
    expect(rig.sent.slice(1).map(({ input }) => input.url)).toEqual(Array(2).fill(`https://example.com/use/${TOKEN}`));
    await expectHidden(rig, TOKEN);
    const message = "The server answered 401: Not for https://example.com/use/***";
    expect(await rig.runs()).toMatchObject([{ error: { message } }]);
    expect((await rig.run(id)).steps).toMatchObject([
      { output: { body: { access_token: "***", expires_in: 3600 } } },
      { input: { message: "Got ***" } },
      {},
      { input: { url: "https://example.com/use/***" }, attempts: [{ error: { message } }, { error: { message } }] },
    ]);
  });

  it("is not in the alert that another automation sends out", async () => {
    const alert = onEvent({ event: "belfry.run.failed" }, [{ ...CALL, json: "{{ trigger.data.error.message }}" }]);
    const rig = await failWithToken([], [named("alert", alert)]);
    await rig.start({});
    expect(rig.sent.at(-1).input.json).toBe("The server answered 401: Not for https://example.com/use/***");
  });

  it("reaches other runs through events, and is masked there too", async () => {
    const pass = { id: "pass", type: "emit", event: "passed", data: "{{ trigger.data }}" };
    const wait = { id: "hear", type: "wait", event: "passed" };
    const rig = await failWithToken(
      [TELL],
      [
        named("relay", onEvent({ event: "signed.in" }, [pass])),
        named("waiter", manual([wait, { ...CALL, url: "{{ steps.hear.data.link }}" }])),
        named("picky", manual([{ ...wait, where: "timestamp(event.data.link) > now" }])),
      ],
    );
    for (const name of ["waiter", "picky", "job"]) await rig.start({ key: "ada" }, name);
    expect(rig.sent.map(({ input }) => input.url)).toContain(`https://example.com/${TOKEN}`);
    await expectHidden(rig, TOKEN);
    const [passed] = (await rig.get("/v1/events?type=passed")).data;
    expect(passed.data).toEqual({ link: "https://example.com/***" });
    expect(passed.effects.map(({ detail }) => detail).join()).toContain("https://example.com/***");
  });

  it("is masked in a preview", async () => {
    const rig = await startRig();
    const automation = manual([LOGIN, { ...CALL, headers: { Authorization: `Bearer ${READ}` } }]);
    const { steps } = await rig.post("/v1/preview", {
      automation,
      results: { login: { body: { access_token: TOKEN } } },
    });
    expect([steps[0].output.body, steps[1].input.headers.authorization]).toEqual([
      { access_token: "***" },
      "Bearer ***",
    ]);
  });

  it("is masked in what the last release stored", async () => {
    await expectHidden(await startStoredRig(), FETCHED_TOKEN);
  });
});

it("a password in an event is masked there and in its run, which still sends it", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "joined" }, [{ ...CALL, json: { text: "Use {{ trigger.data.password }}" } }]));
  await rig.send({ type: "joined", data: { name: "Ada", password: "correct horse" } });
  expect(rig.sent[0].input.json).toEqual({ text: "Use correct horse" });
  await expectHidden(rig, "correct horse");
  expect(await rig.runs()).toMatchObject([{ trigger: { data: { name: "Ada", password: "***" } } }]);
});
