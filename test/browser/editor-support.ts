// What the editor's tests do and read on its page.
import type { Page } from "playwright-core";
import { startApp } from "./support/app.ts";

export const NOW = "2027-03-24T12:00:00Z";
export const PATH = "/automations/demo";

export const log = (id: string, more = {}) => ({ id, type: "log", message: id, ...more });
export const manual = (...steps: unknown[]) => ({ name: "demo", trigger: { type: "manual" }, steps });

export async function openEditor(definition: object, options = {}) {
  const app = await startApp({ now: NOW });
  await app.api.saveDraft("demo", definition);
  const page = await app.signIn("editor", PATH, options);
  await canvas(page).waitFor();
  return { app, page, saved: async () => (await app.api.getAutomation("demo")).draft };
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const canvas = (page: Page) => page.getByRole("application", { name: "Flow" });
export const card = (page: Page, id: string) => canvas(page).getByRole("button", { name: new RegExp(`^${id} `) });
export const field = (page: Page, label: string) =>
  page.getByLabel(label, { exact: true }).and(page.locator("input, textarea, select"));
export const yaml = (page: Page) => page.getByRole("textbox", { name: "YAML" });
export const showView = (page: Page, view: "Canvas" | "YAML") =>
  page.getByRole("radiogroup", { name: "View" }).getByText(view).click();

export async function choose(page: Page, label: string, option: string) {
  await field(page, label).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

export async function addStep(page: Page, after: string, kind: string) {
  await button(page, `Add a step after ${after}`).click();
  await page.getByRole("option", { name: new RegExp(`^${kind}`) }).click();
}

export async function save(page: Page) {
  await button(page, "Save").click();
  await page.getByText("Draft saved").waitFor();
}
