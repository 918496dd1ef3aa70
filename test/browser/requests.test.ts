// Lost answers, late answers, second clicks and outages.
import { expect, test } from "vitest";
import { manual, NOTE } from "../support/rig.ts";
import { button, field } from "./editor-support.ts";
import { inspect, PASSWORD, PHONE, startApp } from "./support/app.ts";

const link = (page, name) => page.getByRole("link", { name, exact: true });

/** The server carries out the next `times` changes at this path, and their answers never arrive. */
async function loseAnswers(app, page, path, times) {
  let left = times;
  await page.route(`**${path}`, async (route) => {
    const request = route.request();
    if (request.method() === "GET" || left-- <= 0) return route.fallback();
    // Not `route.fetch`, which would hand the page the answer's cookie.
    const [method, headers, body] = [request.method(), await request.allHeaders(), request.postData()];
    await fetch(request.url().replace(app.url, app.nodeUrl), { method, headers, body });
    await route.abort();
  });
}

/** Holds back such requests until the result is called. */
async function hold(page, method, path) {
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(`**${path}`, async (route) => {
    if (route.request().method() === method) await held;
    await route.fallback();
  });
  return release;
}

test("a lost answer or a second click makes nothing twice, and the app says what happened", async () => {
  const app = await startApp();
  await app.publish(manual([NOTE]));
  const page = await app.visitor({ expectedFailures: ["ERR_FAILED", 401, 404, 409] });
  await page.goto(app.server.setupUrl);
  await field(page, "Your name").fill("Ada");
  await field(page, "Email").fill("ada@example.com");
  await field(page, "Password").fill(PASSWORD);
  await loseAnswers(app, page, "/v1/links/setup", 1);
  await button(page, "Create admin").click();
  await link(page, "job").click();
  await button(page, "Pause").click();
  await button(page, "Resume").dispatchEvent("click", { detail: 2 });

  await link(page, "Events").click();
  await button(page, "Send an event").first().click();
  await field(page.getByRole("dialog"), "Type").fill("order.payed");
  await page.getByLabel(/^Occurred at/).pressSequentially("12");
  await button(page, "Send the event").click();
  await page
    .getByLabel(/^Occurred at/)
    .and(page.locator(":focus"))
    .fill("2026-01-05T10:00:07");
  await loseAnswers(app, page, "/v1/events", 4);
  await button(page, "Send the event").click();
  await page.getByText("may or may not have gone through").waitFor();
  await field(page.getByRole("dialog"), "Type").fill("order.paid");
  await button(page, "Send the event").click();
  await page.getByText("Your earlier attempt went through after all").waitFor();
  await inspect(page, "event-sent-earlier");
  await button(page, "Send the event").click();
  await page.getByRole("heading", { name: "order.paid" }).waitFor();
  expect((await app.api.listEvents()).data.map(({ type }) => type)).toEqual(["order.paid", "order.payed"]);
  expect((await app.api.getAutomation("job")).state).toBe("paused");

  await link(page, "Settings").click();
  await link(page, "API keys").click();
  await button(page, "New key").click();
  await field(page, "Name").fill("shop");
  await loseAnswers(app, page, "/v1/keys", 1);
  await button(page, "Create key").evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]);
  const key = await field(page, "Your new key").inputValue();
  expect((await app.api.listKeys()).data).toMatchObject([{ hint: key.slice(-4) }]);
  await button(page, "Done").click();

  await link(page, "Your account").click();
  await field(page, "Current password").fill(PASSWORD);
  await field(page, "New password").fill("the second password");
  await loseAnswers(app, page, "/v1/session/password", 1);
  // The page learns that the old session has ended before it has signed in again.
  const signIn = await hold(page, "POST", "/v1/session");
  await button(page, "Change password").click();
  await page.getByRole("dialog", { name: "Sign in again" }).waitFor();
  signIn();
  await page.getByText("Your password is changed.").waitFor();
  // Sooner than the page would ask for its session anyway.
  await page.getByRole("dialog").waitFor({ state: "hidden", timeout: 15_000 });

  await button(page, "Workspace: Main").click();
  await page.getByRole("menuitem", { name: "New workspace" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Main");
  await loseAnswers(app, page, "/v1/workspaces", 1);
  await button(page, "Create workspace").dblclick();
  await button(page, "Workspace: Main #2").click();
  await page.getByRole("menuitem", { name: "Main #1" }).waitFor();
  expect(await page.getByRole("menuitem", { name: "Main" }).count()).toBe(2);
});

test("an invitation and a reset link, which work only once, let a person in after a lost answer", async () => {
  const app = await startApp();
  const page = await app.visitor({ expectedFailures: ["ERR_FAILED", 401, 404] });
  const signedInAs = async () => {
    await page.getByText("No automations yet").waitFor();
    return (await (await page.request.get("/v1/session")).json()).person.email;
  };
  await loseAnswers(app, page, "/v1/links/invite", 1);
  await page.goto((await app.api.invite({ email: "grace@example.com", role: "viewer" })).url);
  await field(page, "Your name").fill("Grace");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Join").click();
  expect(await signedInAs()).toBe("grace@example.com");

  await loseAnswers(app, page, "/v1/links/reset", 1);
  await page.goto((await app.api.createResetLink({ email: "grace@example.com" })).url);
  await field(page, "New password").fill("the second password");
  await button(page, "Set password").click();
  expect(await signedInAs()).toBe("grace@example.com");
});

test("a late answer, a deletion elsewhere and an outage take no work away", async () => {
  const app = await startApp({ now: "2027-03-01T10:00Z" });
  await app.api.setCalendar("closures", { days: [] });
  await app.api.saveSource("shop", { type: "paid" });
  const page = await app.signIn("admin", "/calendars/closures", {
    // The open form asks for the kept posts of the source that is deleted below.
    expectedFailures: [404, 412, 503, "ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE"],
  });
  const day = (number) => page.getByRole("group", { name: "March" }).getByText(number, { exact: true });
  await day("2").click();
  let release = await hold(page, "PUT", "/v1/calendars/closures");
  await button(page, "Save").click();
  await day("3").click();
  release();
  await page.getByText("Saved the calendar").waitFor();
  await button(page, "Save").click();
  await button(page, "Delete").waitFor();
  expect((await app.api.getCalendar("closures")).days.map(({ date }) => date)).toEqual(["2027-03-02", "2027-03-03"]);

  await app.stop();
  await link(page, "Settings").click();
  await page.getByText("The connection is lost.").waitFor();
  await app.start();
  await link(page, "Variables").click();

  // With motion, a dialog that fades out could pass for the next.
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await button(page, "New variable").click();
  await field(page, "Name").fill("first");
  release = await hold(page, "PUT", "/v1/vars/first");
  await button(page, "Save").click();
  await page.keyboard.press("Escape");
  await button(page, "New variable").click();
  await field(page, "Name").fill("second");
  release();
  await page.getByRole("cell", { name: "first", exact: true }).waitFor();
  await button(page, "Save").click();
  await button(page, "Change second").click();
  await field(page, "Value").fill("mine");
  await app.api.setVariable("second", { value: "theirs" });
  await button(page, "Save").click();
  await page.getByText("This variable was changed elsewhere").waitFor();
  await page.getByRole("cell", { name: "theirs", exact: true }).waitFor();
  await button(page, "Save").click();
  await page.getByRole("cell", { name: "mine", exact: true }).waitFor();

  await link(page, "Webhook sources").click();
  await button(page, "Change shop").click();
  await app.api.deleteSource("shop");
  await button(page, "Save").click();
  await page.getByText("This source was deleted elsewhere").waitFor();
  expect((await app.api.listSources()).data).toEqual([]);
});

test("a role changes only when confirmed, and the lists can be read on a phone with large text", async () => {
  const app = await startApp();
  await app.api.setSecret("SHOP", { value: "hunter22" });
  const signature = { scheme: "standard_webhooks", secret: "SHOP" };
  await app.api.saveSource("appointment-bookings", { type: "appointment.booked", signature });
  const page = await app.signIn("admin", "/settings/members");
  const { url } = await app.api.invite({ email: "grace.hopper@example.com", role: "admin" });
  const grace = (await app.visitor()).request;
  await grace.post("/v1/links/invite", {
    data: { token: new URL(url).hash.slice(1), name: "Grace", password: PASSWORD },
  });
  await grace.post("/v1/invitations", { data: { email: "guest@example.com", role: "viewer" } });
  await page.reload();
  await button(page, "Revoke the invitation of guest@example.com").waitFor();
  await field(page, "Role of grace.hopper@example.com").press("e");
  await page.getByText("Their open invitations end").waitFor();
  expect((await app.api.listMembers()).data.map(({ role }) => role)).toEqual(["admin", "admin"]);
  await inspect(page, "role-change");
  await button(page, "Change role").click();
  await page.getByText("None. An invitation is listed here").waitFor();
  expect(await field(page, "Role of grace.hopper@example.com").inputValue()).toBe("editor");
  await button(page, "Close").click();

  await page.setViewportSize(PHONE);
  for (const section of ["Members", "Webhook sources"]) {
    await link(page, section).click();
    const table = page.getByRole("table", { name: section });
    for (const size of ["100%", "200%"]) {
      await page.locator("html").evaluate((html, size) => html.style.setProperty("font-size", size), size);
      await table.scrollIntoViewIfNeeded();
      await inspect(page, `${section}-${size}`);
      expect((await table.getByRole("cell").first().boundingBox()).width).toBeGreaterThan(PHONE.width / 2);
      expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBe(PHONE.width);
    }
  }
});
