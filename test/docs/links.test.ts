import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, ROOT, readPage } from "./pages.ts";

const linksOf = ({ prose }) =>
  [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, link]) => link).filter((link) => !/^https?:/.test(link));

/** As GitHub makes them. */
const anchorsOf = ({ prose }) =>
  [...prose.matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function resolves(link, from) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(from), file) : from;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(readPage(target)).includes(anchor));
}

test.each(PAGES)("the links and paths in $path lead somewhere", (page) => {
  expect(linksOf(page).filter((link) => !resolves(link, page.path))).toEqual([]);
  const paths = page.spans.filter((span) => /^(src|web|test|bench|scripts|examples)\/[\w./-]*$/.test(span));
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test("the README's table lists every page", () => {
  const [readme, ...manual] = PAGES;
  const listed = linksOf({ prose: readme.prose.match(/^\|.*/gm).join("\n") });
  expect(listed).toEqual(expect.arrayContaining(manual.map(({ path }) => path)));
});
