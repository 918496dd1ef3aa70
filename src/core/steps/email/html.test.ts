import fc from "fast-check";
import { Parser } from "htmlparser2";
import { expect, test } from "vitest";
import { Meter } from "../../expression/meter.ts";
import { Template } from "../../expression/template.ts";
import { renderHtml } from "./html.ts";
import { textOfHtml } from "./html-text.ts";

/** `$` stands for the value. */
const render = (html, v) =>
  renderHtml(new Template(html.replaceAll("$", "{{ vars.v }}")), { variables: { vars: { v } }, meter: new Meter(1e6) });

function tagsOf(html) {
  const tags = [];
  new Parser({ onopentag: (name, attributes) => tags.push({ name, attributes }) }).end(html);
  return tags;
}
const linkOf = (link, value) => tagsOf(render(`<a title="a>b" HREF = "${link}">`, value))[0].attributes.href;

test.each([
  ["https://a.test/?e=$", "a+b&c@x.test", "https://a.test/?e=a%2Bb%26c%40x.test"],
  ["https://a.test/$/x#$", "a/b?c", "https://a.test/a%2Fb%3Fc/x#a%2Fb%3Fc"],
  ["{{ 'https://a.test/?a=1' }}&amp;e=$", "a&b", "https://a.test/?a=1&e=a%26b"],
  ["https://$.a.test/", "b.test/", "https://b.test%2F.a.test/"],
  ["mailto:$?subject=$", "a+b@x.test?bcc=c", "mailto:a+b@x.test%3Fbcc%3Dc?subject=a%2Bb%40x.test%3Fbcc%3Dc"],
  // These need no encoding, and would break with it.
  ["$", "https://a.test/a%20b?c=1&d=2", "https://a.test/a%20b?c=1&d=2"],
  ["$/pay", "https://a.test/shop", "https://a.test/shop/pay"],
  ["$", "myapp://orders/1", "myapp://orders/1"],
  ["https://$/pay", "a.test:8443", "https://a.test:8443/pay"],
  ["https://a.test$", "/a/b?c=1", "https://a.test/a/b?c=1"],
  ["{{ 'https://a.test/shop' }}$", "/a/b", "https://a.test/shop/a/b"],
  ["tel:$", "+4930123", "tel:+4930123"],
  ["https://a.test/?e={{ url_encode(vars.v) }}", "a&b", "https://a.test/?e=a%26b"],
  ["data:image/png;base64,$", "a+/=", "data:image/png;base64,a+/="],
  ["$", "data:image/png;base64,a+/=", "data:image/png;base64,a+/="],
])("the link %s with %s is %s", (link, value, expected) => {
  expect(linkOf(link, value)).toBe(expected);
});

test.each([
  ["$", "javascript:alert(1)"],
  [" $", "\u0001 JaVa\tscri\npt:alert(1)"],
  ["{{ 'java' }}$", "script:alert(1)"],
  ["$:alert(1)", "vbscript"],
  ["$", "data:text/html,<script>"],
  ["$", "data:image/svg+xml,<svg>"],
])("the link %j with %j is blocked", (link, value) => {
  expect(linkOf(link, value)).toBe("about:blank#blocked");
});

test("what is no link is only escaped, and a link in Outlook's comments is encoded", () => {
  expect(render('<p title="/?$">1 < 2 href="/?$"</p>', "a&b")).toBe('<p title="/?a&#38;b">1 < 2 href="/?a&#38;b"</p>');
  expect(render("<!--[if mso]><v:rect href='/?$'><![endif]-->", "a&b")).toContain("href='/?a%26b'");
});

test("no value adds markup, and one in a query comes back whole", () => {
  const html = `<a href=https://a.test/?q=$ title=$ id='$' lang="$">$</a><img src="$"><input $>`;
  const piece = fc.constantFrom(..."<>\"'`= /&#?%+\n", "é", "b", "onclick=", "javascript:");
  fc.assert(
    fc.property(fc.string({ unit: piece }), (value) => {
      const [link, image, input, ...others] = tagsOf(render(html, value));
      expect(link.attributes).toEqual({ href: expect.any(String), title: value, id: value, lang: value });
      expect(new URL(link.attributes.href).searchParams.get("q")).toBe(value);
      expect(image.attributes).toEqual({ src: expect.not.stringMatching(/^\s*javascript:/) });
      expect([Object.values(input.attributes).join(""), others]).toEqual(["", []]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [
    "<title>T</title><style>p{}</style><h1>Hi</h1>\n<p>a\n  <b>b</b>c &amp; &#60;d&euro;<br>e</p><!-- f -->",
    "Hi\n\na bc & <d€\ne",
  ],
  ["<table><tr><th>A<th>B<tr><td>1</td> <td>2</td></table>End", "A | B\n1 | 2\n\nEnd"],
  ["<table><tr><td><p>Tea</p></td><td></td><td><div>2</div></td><td></td></tr></table>End", "Tea | | 2\n\nEnd"],
  ["<ol><li>a<li>b</ol><ul><li>c</ul>", "1. a\n2. b\n\n- c"],
  [
    '<a href="https://a.test/?a&amp;b">Pay</a>. <a href="mailto:a@b.test">a@b.test</a> <a href="#top">Up</a>',
    "Pay <https://a.test/?a&b>. a@b.test Up",
  ],
  ['<a href="https://a.test"><img alt="Logo"></a><pre>a\n  b</pre>', "Logo <https://a.test>\n\na\n  b"],
  [`${"<div>".repeat(50_000)}deep`, "deep"],
])("text %# is made from its HTML", (html, text) => {
  expect(textOfHtml(html)).toBe(text);
});
