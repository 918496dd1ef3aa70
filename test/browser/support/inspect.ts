import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** Checks what the page shows now, in both themes. With BELFRY_SCREENSHOTS set to a folder, it saves pictures there. */
export async function inspect(page: Page, name: string): Promise<void> {
  const folder = process.env.BELFRY_SCREENSHOTS;
  for (const theme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`html[data-mantine-color-scheme=${theme}]`).waitFor();
    const faults = await accessibilityFaults(page);
    if (folder) await page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
    expect.soft(faults, `${name}, ${theme}`).toEqual([]);
  }
}

/** What axe finds serious or critical. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(async () => {
    // Halfway through a fade, any text lacks contrast.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY) animation.finish();
    }
    return window.axe.run({ resultTypes: ["violations"], preload: false });
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}
