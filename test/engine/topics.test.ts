import { expect, it } from "vitest";
import { accept, defer, mail, startMessageRig, urlsIn, visit } from "../support/messages.ts";
import { manual, NOTE, onEvent, pause } from "../support/rig.ts";

const NEWS = mail({ topic: "news", to: "{{ trigger.data.to }}", text: "Leave: {{ unsubscribe_url }}" });
const OPT_OUTS = "/v1/topics/news/opt-outs";

async function startNews(topic = {}, steps = [NEWS], options = {}) {
  const rig = await startMessageRig(options);
  await rig.succeed("PUT", "/v1/topics/news", { title: "News & offers", ...topic });
  await rig.publish(manual(steps));
  const outcomeOf = async (id) => {
    const { status, output } = (await rig.run(id)).steps.find(({ id }) => id === "mail");
    return status === "succeeded" ? (output.skipped ?? "sent") : status;
  };
  const send = async (to = "ada@example.com", name = "job") => outcomeOf((await rig.start({ data: { to } }, name)).id);
  const skip = async (hours) => rig.restartAt(new Date(Date.parse(rig.now) + hours * 3_600_000).toISOString());
  const listed = async (query = "") => (await rig.get(`${OPT_OUTS}?${query}`)).data.map(({ address }) => address);
  return { rig, send, outcomeOf, skip, listed };
}

it("holds back an address that has opted out, in any spelling, and only from that topic", async () => {
  const { rig, send, listed } = await startNews({}, [{ ...NEWS, on_skipped: "note", next: "end" }, NOTE]);
  await rig.succeed("PUT", "/v1/topics/tips", {});
  await rig.publish(manual([{ ...NEWS, topic: "tips" }], { name: "tips" }));
  await rig.publish(manual([mail({ to: NEWS.to })], { name: "receipt" }));
  await rig.succeed("PUT", `${OPT_OUTS}/${encodeURIComponent("Ada+x@Bücher.example")}`);

  expect(await send("Ada L <ADA+X@xn--bcher-kva.example>")).toBe("opted_out");
  expect(rig.sent).toEqual([]);
  expect((await rig.run((await rig.runs())[0].id)).steps).toMatchObject([{ attempts: [] }, { id: "note" }]);
  expect([await send("ada+x@bücher.example", "tips"), await send("ada+x@bücher.example", "receipt")]).toEqual([
    "sent",
    "sent",
  ]);
  expect(await listed()).toEqual(["ada+x@xn--bcher-kva.example"]);
  const test = { automation: manual([NEWS]), step: "mail", data: { to: "ada+x@bücher.example" } };
  expect((await rig.request("POST", "/v1/test-step", test)).body.code).toBe("opted_out");

  await rig.succeed("DELETE", `${OPT_OUTS}/${encodeURIComponent("ADA+x@bücher.example")}`);
  expect(await send("ada+x@bücher.example")).toBe("sent");
  expect(JSON.stringify(await rig.get("/v1/audit"))).not.toMatch(/ada\+x/i);
});

it("holds back a text message by its number", async () => {
  const { rig, send } = await startNews();
  const connection = {
    type: "twilio",
    account_sid: `AC${"0".repeat(32)}`,
    auth_token: "a-token",
    from: "+14155550100",
  };
  await rig.succeed("PUT", "/v1/connections/texts", connection);
  const { subject: _subject, ...fields } = NEWS;
  await rig.publish(manual([{ ...fields, type: "sms", connection: "texts" }]));
  expect(await send("+1 (415) 555-0123")).toBe("sent");
  await visit(rig, "POST", urlsIn(rig.sent[0].input.text)[0]);
  expect(await send("+14155550123")).toBe("opted_out");
  expect((await rig.get(`${OPT_OUTS}?address=%2B1%20415%205550123`)).data).toMatchObject([{ address: "+14155550123" }]);
});

it("judges a message as each attempt is about to leave", async () => {
  const { rig, outcomeOf } = await startNews();
  await rig.publish(manual([NEWS], { settings: { rate: { limit: 1, per: "1m" } } }));
  rig.onSend = defer;
  const runs = [
    await rig.start({ data: { to: "ada@example.com" } }),
    await rig.start({ data: { to: "ada@example.com" } }),
  ];
  await rig.succeed("PUT", `${OPT_OUTS}/ada@example.com`);
  await rig.runFor("2m");
  expect(await Promise.all(runs.map(({ id }) => outcomeOf(id)))).toEqual(["opted_out", "opted_out"]);
  expect(rig.sent).toHaveLength(1);
});

it("caps each address over all automations, in a sliding period", async () => {
  const { rig, send, skip } = await startNews({ cap: { limit: 2, per: "1d" } });
  await rig.publish(manual([NEWS], { name: "other" }));
  expect(await send()).toBe("sent");
  await skip(12);
  const burst = await Promise.all([send("ADA@example.com", "other"), send(), send()]);
  expect(burst.sort()).toEqual(["capped", "capped", "sent"]);
  expect(await send("bo@example.com")).toBe("sent");
  await skip(12);
  expect([await send(), await send()]).toEqual(["sent", "capped"]);
  await rig.succeed("PUT", "/v1/topics/news", { cap: { limit: 3, per: "2d" } });
  expect(await send()).toBe("capped");
});

it("counts a retry once, and judges it anew once its first attempt no longer counts", async () => {
  const { rig, send, skip, outcomeOf } = await startNews({ cap: { limit: 2, per: "1d" } }, [
    { ...NEWS, retry: { attempts: 3 } },
  ]);
  rig.onSend = defer;
  const { id } = await rig.start({ data: { to: "ada@example.com" } });
  await rig.runFor("1m");
  rig.onSend = accept;
  expect([rig.sent.length, await outcomeOf(id), await send(), await send()]).toEqual([3, "failed", "sent", "capped"]);

  await skip(25);
  expect([await send(), await send()]).toEqual(["sent", "sent"]);
  await rig.post(`/v1/runs/${id}/retry`);
  expect(await outcomeOf(id)).toBe("capped");
});

it("unsubscribes on a POST alone, can undo, and tells triggers of each change once", async () => {
  const { rig, send, listed } = await startNews();
  await rig.publish(onEvent({ event: ["belfry.topic.opted_out", "belfry.topic.opted_in"] }, [NOTE], { name: "sync" }));
  await send("Ada@example.com");
  const [url] = urlsIn(rig.sent[0].input.text);
  expect(JSON.stringify(await rig.run((await rig.runs())[0].id))).not.toContain(url.slice(-22));
  expect((await visit(rig, "GET", url)).text).toBe("Stop getting these messages? News &#38; offers Unsubscribe");
  expect(await listed()).toEqual([]);

  const done = "You are unsubscribed. News &#38; offers Undo";
  expect((await visit(rig, "POST", url, "List-Unsubscribe=One-Click")).text).toBe(done);
  const multipart = '--b\r\nContent-Disposition: form-data; name="List-Unsubscribe"\r\n\r\nOne-Click\r\n--b--';
  expect((await visit(rig, "POST", url, multipart, { "content-type": "multipart/form-data; boundary=b" })).text).toBe(
    done,
  );
  expect([(await visit(rig, "GET", url)).text, await send()]).toEqual([done, "opted_out"]);
  expect((await visit(rig, "POST", url, "undo=true")).text).toContain("You are subscribed again.");
  expect(await send()).toBe("sent");

  const data = { topic: "news", address: "ada@example.com", by: "link" };
  expect((await rig.runs("automation=sync")).reverse()).toMatchObject([
    { key: data.address, trigger: { event: "belfry.topic.opted_out", data } },
    { key: data.address, trigger: { event: "belfry.topic.opted_in", data } },
  ]);
});

it("keeps an unsubscribe address and its opt-out when the run, the address and the topic are gone", async () => {
  const { rig, send, skip, listed } = await startNews();
  await rig.start({ subject: "customer-7", data: { to: "ada@example.com" } });
  const [url] = urlsIn(rig.sent[0].input.text);
  await skip(24 * 1000);
  expect(await rig.runs()).toEqual([]);
  await rig.store.write(({ recipients }) => recipients.erase(1, "customer-7", []));
  expect((await rig.request("DELETE", "/v1/topics/news")).body.code).toBe("topic_in_use");
  await rig.publish(manual([pause("1s")]));
  await rig.succeed("DELETE", "/v1/topics/news");
  expect((await visit(rig, "POST", url)).text).toBe("You are unsubscribed. news Undo");

  await rig.succeed("PUT", "/v1/topics/news", {});
  await rig.publish(manual([NEWS]));
  expect([await send(), await listed(), await listed("address=ada@example.com")]).toEqual([
    "opted_out",
    [null],
    [null],
  ]);
  expect(JSON.stringify(await rig.sql.rows("SELECT * FROM topic_recipients"))).not.toMatch(/ada@|customer/);
});

it("keeps opt-outs and sent addresses when the key for links is lost", async () => {
  const { rig, send, listed } = await startNews();
  await send();
  const [url] = urlsIn(rig.sent[0].input.text);
  await rig.store.write(({ resources }) => resources.remove(1, "link_key", "links"));
  await send();
  expect(urlsIn(rig.sent[1].input.text)).not.toEqual([url]);
  await visit(rig, "POST", url);
  expect(await send()).toBe("opted_out");
  await rig.succeed("DELETE", `${OPT_OUTS}/ada@example.com`);
  expect([await send(), await listed()]).toEqual(["sent", []]);
});

it("lists opt-outs in pages, and refuses what is wrong", async () => {
  const { rig, listed } = await startNews({ cap: { limit: 3, per: "168h" } });
  expect(await rig.get("/v1/topics")).toMatchObject({
    data: [{ title: "News & offers", cap: { limit: 3, per: "7d" } }],
  });
  for (const name of ["a", "b", "c", "a"]) {
    await rig.succeed("PUT", `${OPT_OUTS}/${name}@example.com`);
    await rig.runFor("1s");
  }
  const { next_cursor } = await rig.get(`${OPT_OUTS}?limit=2`);
  expect([await listed("limit=2"), await listed(`cursor=${next_cursor}`)]).toEqual([
    ["c@example.com", "b@example.com"],
    ["a@example.com"],
  ]);

  const refusal = async (...request) => (await rig.request(...request)).body.detail;
  expect(await refusal("PUT", `${OPT_OUTS}/ada`)).toContain("neither an email address nor a phone number");
  expect(await refusal("PUT", "/v1/topics/new/opt-outs/a@example.com")).toBe('There is no topic "new".');
  expect(await refusal("PUT", "/v1/topics/news", { cap: { limit: 0, per: "1d" } })).toContain("cap.limit");
  expect(await refusal("POST", "/v1/publish", { automations: [manual([mail({ topic: "new" })])] })).toContain('"news"');
  const { id } = await rig.start({ data: { to: ["a@example.com", "d@example.com"] } });
  expect((await rig.run(id)).error.message).toContain("exactly one recipient");
});
