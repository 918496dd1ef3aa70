import { join } from "node:path";
import axe from "axe-core/axe.min.js";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** A theme changes nothing but colours, and only these rules read them. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

const lastInspected = new WeakMap<Page, string>();
const darkPages = new WeakSet<Page>();

/**
 * Checks what the page shows now, in both themes. It stays in the second, since a switch takes as long as a check.
 * With BELFRY_SCREENSHOTS set to a folder, it saves pictures there.
 */
export async function inspect(page: Page, name: string): Promise<void> {
  const folder = process.env.BELFRY_SCREENSHOTS;
  const themes = darkPages.delete(page) ? (["dark", "light"] as const) : (["light", "dark"] as const);
  if (themes[1] === "dark") darkPages.add(page);
  for (const theme of themes) {
    await page.emulateMedia({ colorScheme: theme });
    // The pages of links have no script, and follow the theme at once.
    await page.locator(`html[data-mantine-color-scheme=${theme}], html:not(:has(script))`).waitFor();
    const faults = await accessibilityFaults(page, theme === themes[0] ? COLOUR_RULES : undefined);
    if (folder) await page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
    expect.soft(faults, `${name}, ${theme}`).toEqual([]);
  }
}

/** None if the page is still as `inspect` saw it. */
export async function uninspectedFaults(page: Page): Promise<string[]> {
  const markup = await page.evaluate(() => document.documentElement.outerHTML);
  return markup === lastInspected.get(page) ? [] : accessibilityFaults(page);
}

/** What axe finds serious or critical, by the given rules or by all. */
async function accessibilityFaults(page: Page, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { markup, faults } = await page.evaluate(async (runOnly) => {
    // Halfway through a fade, any text lacks contrast.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY) animation.finish();
    }
    const markup = document.documentElement.outerHTML;
    const { violations } = await window.axe.run({
      ...(runOnly && { runOnly }),
      // It visits every element, and its findings are never more than moderate.
      rules: { region: { enabled: false } },
      resultTypes: ["violations"],
      selectors: false,
      preload: false,
    });
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    return { markup, faults };
  }, runOnly);
  if (!runOnly) lastInspected.set(page, markup);
  return faults;
}
