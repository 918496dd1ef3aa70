// An imported step sends what its command sent. The expected requests are those of curl and wget themselves.
import { expect, test } from "vitest";
import { findZone } from "../../src/core/time/zone.ts";
import { importCrontab } from "../../src/crontab/import.ts";
import { startEndpoint, startSendingRig } from "../support/sending.ts";

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const JSON_TYPE = { "content-type": "application/json" };
const LOGIN = { authorization: "Basic YWRhOnBAc3M=" };

const COMMANDS = [
  ["curl -fsS URL/a\\%20b?q=1 >/dev/null 2>&1", "GET /a%20b?q=1"],
  ["/usr/bin/curl -I URL", "HEAD /"],
  ["curl -XDELETE --url URL/$NAME", "DELETE /ada"],
  ['curl "URL/?a=1&token=$TOKEN"', "GET /?a=1&token=s3cr/et+"],
  ["curl -G --data-urlencode 'q=a b&c' -d n=1 URL/?x=1", "GET /?x=1&q=a+b%26c&n=1"],
  ['curl -d a=1 --data-urlencode "key=$TOKEN" URL', "POST /", FORM, "a=1&key=s3cr%2Fet%2B"],
  ["curl --data-raw '@{{ now }} é' URL", "POST /", FORM, "@{{ now }} é"],
  [`curl --json '{"a":[1,"b"]}' URL`, "POST /", { ...JSON_TYPE, accept: "application/json" }, '{"a":[1,"b"]}'],
  [
    `curl -X PUT -H 'Content-Type: application/json' -d '{"pin": 1234, "n": 1.0}' URL`,
    "PUT /",
    JSON_TYPE,
    '{"pin": 1234, "n": 1.0}',
  ],
  ["curl -u ada:p@ss URL", "GET /", LOGIN],
  ["curl http://ada:p\\%40ss@HOST", "GET /", LOGIN],
  [
    `curl -H "Authorization: Bearer \${TOKEN}" -A probe -b a=1 HOST`,
    "GET /",
    { authorization: "Bearer s3cr/et+", "user-agent": "probe", cookie: "a=1" },
  ],
  ["wget -q --spider URL/up", "HEAD /up"],
  ["wget -qO- --post-data='a=1&b=2' --header='X-Job: night' URL", "POST /", { ...FORM, "x-job": "night" }, "a=1&b=2"],
  [
    "wget -O /dev/null --method=put --body-data=x --auth-no-challenge --user=ada --password=p@ss URL",
    "PUT /",
    LOGIN,
    "x",
  ],
];

const WITH_VARIABLES = [
  ["curl $BASE/tick?token=$TOKEN", "GET /tick?token=s3cr/et+"],
  ["curl $BASE/$NAME", "GET /ada"],
  ["curl -u $NAME:$PASSWORD URL", "GET /", LOGIN],
  ['curl -u "ada:$PASSWORD" URL', "GET /", LOGIN],
  ['curl -u "$LOGIN" URL', "GET /", LOGIN],
  ["wget -qO- --user=$NAME --password=$PASSWORD URL", "GET /", LOGIN],
  ['curl -H "X-Key: v1-$NAME.$TOKEN" URL', "GET /", { "x-key": "v1-ada.s3cr/et+" }],
  ['curl -G --data-urlencode "q=$TOKEN" URL', "GET /?q=s3cr%2Fet%2B"],
  ['curl -d "key=$TOKEN" URL', "POST /", FORM, "key=s3cr/et+"],
  ['curl --json "{\\"by\\":\\"$NAME\\",\\"n\\":$COUNT}" URL', "POST /", JSON_TYPE, '{"by":"ada","n":3}'],
];

test.each(["crontab", "environment"])("an import sends the same request, with variables from the %s", async (from) => {
  const endpoint = await startEndpoint();
  const values = {
    TOKEN: "s3cr/et+",
    NAME: "ada",
    PASSWORD: "p@ss",
    LOGIN: "ada:p@ss",
    COUNT: "3",
    BASE: endpoint.url,
  };
  const settings = from === "crontab" ? Object.entries(values).map(([name, value]) => `${name} = "${value}"\n`) : [];
  const rig = await startSendingRig([endpoint.host]);
  for (const [written, line, headers = {}, body = ""] of [...COMMANDS, ...WITH_VARIABLES]) {
    const command = written.replace("URL", endpoint.url).replace("HOST", endpoint.host);
    const crontab = `${settings.join("")}@daily ${command}\n`;
    const [{ definition, secrets }] = importCrontab(crontab, { zone: findZone("UTC"), now: 0 }).jobs;
    for (const { name, variable, value = values[variable] } of secrets) await rig.put(`/v1/secrets/${name}`, { value });
    await rig.runSteps(definition.steps);
    const [method, url] = line.split(" ");
    expect(endpoint.requests.splice(0), written).toMatchObject([{ method, url, headers, body }]);
  }
});
