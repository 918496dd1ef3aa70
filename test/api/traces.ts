// Automations and requests that spread a customer's data over every table, for tests that remove it again.
import { at, NOTE, onEvent, pause, scheduled } from "../support/rig.ts";
import { booked, mail, named, REMINDER } from "../support/subjects.ts";

export const NAME = "zenobia";

export const callEach = (each, more = {}) => ({
  id: "all",
  type: "call",
  automation: "child",
  each,
  key: "{{ item }}",
  ...more,
});

/** Leaves the name wherever a customer's data can get to. `rig` may be a caller in another workspace. */
export async function leaveTraces(rig, admin, name) {
  const subject = `customer-${name}`;
  const put = (path, body) => admin.succeed("PUT", path, body);
  await admin.post("/v1/events", booked(name), { "idempotency-key": name });
  await admin.post("/v1/events", { type: "paid", key: `visit-of-${name}`, data: { payer: name } });
  const [payment] = (await admin.get(`/v1/runs?automation=payment&subject=${subject}`)).data;
  await admin.post("/v1/events", { type: "strange", key: payment.id });
  const start = { subject, key: name, data: { names: [name, `${name}2`], long: name.repeat(2000) } };
  await admin.post("/v1/automations/family/runs", start, { "idempotency-key": `start-${name}` });
  await put(`/v1/automations/digest/schedules/of-${name}`, { subject, data: { name } });
  await put(`/v1/automations/digest/schedules/former-${name}`, { subject });
  await put(`/v1/automations/mapped/schedules/${name}`, {});
  await admin.post("/v1/automations/digest/backfills", { key: `of-${name}`, from: at("01:00"), to: at("07:00") });
  await rig.skipFor("2h");
  await admin.succeed("DELETE", `/v1/automations/digest/schedules/former-${name}`);
  await admin.post(`/v1/automations/digest/schedules/of-${name}/pause`);
  await admin.post("/v1/bulk", { action: "retry", filter: { subject } });
  await admin.post("/v1/bulk", { action: "retry", filter: { key: `visit-of-${name}` } });
  const { path } = await admin.get("/v1/sources/shop");
  await rig.post(path, { id: `post-${name}`, customer: subject, type: "noted" });
  await rig.request("POST", path, { id: "refused", customer: subject, type: `${name}*` });
}

export async function setUp(admin) {
  const wait = { id: "payment", type: "wait", event: "paid" };
  const odd = {
    id: "odd",
    type: "wait",
    event: "strange",
    key: "{{ run.id }}",
    where: "timestamp(trigger.data.name) > now",
  };
  const bill = { name: "bill.txt", url: "https://example.com/{{ trigger.data.name }}" };
  const automations = [
    REMINDER,
    onEvent({ event: "booked" }, [{ ...mail("bill", "Bill"), attachments: [bill] }], { name: "bill" }),
    onEvent({ event: "booked" }, [wait, { id: "tell", type: "emit", event: "told", data: "{{ trigger.data }}" }, odd], {
      name: "payment",
    }),
    named("child", [NOTE], { result: "{{ trigger.data }}" }),
    named("family", [callEach("{{ trigger.data.names }}"), { id: "stop", type: "fail", message: "{{ run.key }}" }]),
    onEvent({ event: "belfry.run.failed" }, [pause("1d")], { name: "alert" }),
    scheduled({ keyed: true, repeat: "hour" }, [pause("1d")], { name: "digest" }),
    scheduled({ keyed: true, repeat: "hour" }, [pause("1d")], {
      name: "mapped",
      settings: { subject: "customer-{{ run.key }}" },
    }),
  ];
  await admin.succeed("PUT", "/v1/connections/mail", {
    type: "smtp",
    url: "smtp://example.com",
    from: "desk@example.com",
  });
  await admin.post("/v1/publish", { automations });
  await admin.succeed("PUT", "/v1/sources/shop", {
    type: "{{ body.type }}",
    id: "{{ body.id }}",
    subject: "{{ body.customer }}",
  });
}
