import { describe, expect, test } from "vitest";
import { answerNext } from "../core/foresight/next.ts";
import { findZone } from "../core/time/zone.ts";
import { importCrontab } from "./import.ts";

const NOW = Date.parse("2027-03-01T00:00Z");
const PING = "curl -L https://example.com/ping";

const importOf = (text, options = {}) => importCrontab(text, { zone: findZone("UTC"), now: NOW, ...options });
const remarksOf = ({ problems }) => problems.map(({ line, severity, code }) => `${line} ${severity} ${code}`);

describe("schedules", () => {
  test.each([
    ["*/5 9-17 * * MON-Fri", { cron: "*/5 9-17 * * mon-fri" }, []],
    ["@Daily", { cron: "@daily" }, []],
    ["0 0 1 * 1", { cron: "0 0 1 * 1" }, []],
    ["*/90 * * * *", { cron: "0 * * * *" }, ["long_step"]],
    ["10~40 3 * * *", { cron: "10 3 * * *", jitter: "30m" }, ["random_time"]],
    ["0 9 * * FRI/2", { cron: "0 9 * * fri/2" }, ["misleading_step", "nonstandard_schedule"]],
    ["0 0 L * *", { cron: "0 0 l * *" }, ["nonstandard_schedule"]],
    [
      "0 0 */2 * 1-5",
      { cron: "0 0 */2 * *", except: { weekdays: ["sun", "sat"] } },
      ["misleading_step", "both_day_fields"],
    ],
  ])("%s", (when, fields, codes) => {
    const { jobs, problems } = importOf(`${when} ${PING}`);
    expect(jobs[0].definition.trigger).toEqual({ type: "schedule", timezone: "UTC", overlap: "allow", ...fields });
    expect(problems.map(({ code }) => code)).toEqual(codes);
  });

  function ticksOf(text, count, after, options = {}) {
    const automation = importOf(text, options).jobs[0].definition;
    return answerNext({ automation, count, after }, NOW).occurrences.map(({ at }) => at.slice(5, 16));
  }

  test("both day fields must match if one starts with a star", () => {
    expect(ticksOf(`0 0 */2 * 1 ${PING}`, 3, "2027-03-01T00:00Z")).toEqual([
      "03-15T00:00",
      "03-29T00:00",
      "04-05T00:00",
    ]);
    expect(ticksOf(`0 0 1-7 * */7 ${PING}`, 2, "2027-03-01T00:00Z")).toEqual(["03-07T00:00", "04-04T00:00"]);
  });

  test("a fixed time on the machine's clock runs once on the days of a clock change", () => {
    const options = { zone: findZone("Europe/Berlin") };
    expect(ticksOf(`30 2 * * * ${PING}`, 1, "2027-03-27T12:00Z", options)[0]).toMatch(/^03-28/);
    expect(ticksOf(`30 2 * * * ${PING}`, 2, "2027-10-30T12:00Z", options)).toEqual(["10-31T00:30", "11-01T01:30"]);
  });

  test("CRON_TZ and RANDOM_DELAY hold for the jobs below them, and TZ for none", () => {
    const job = `@hourly ${PING}`;
    const lines = ["TZ=Asia/Seoul", job, 'CRON_TZ = "asia/tokyo"', "RANDOM_DELAY=5", job, "CRON_TZ=", job];
    const imported = importOf(lines.join("\n"));
    expect(imported.jobs.map(({ definition: { trigger } }) => [trigger.timezone, trigger.jitter])).toEqual([
      ["UTC", undefined],
      ["Asia/Tokyo", "5m"],
      ["UTC", "5m"],
    ]);
    expect(remarksOf(imported)).toEqual(["1 warning tz_ignored", "3 warning cron_tz"]);
  });
});

describe("lines", () => {
  const CRONTAB = `# m h  dom mon dow   command
MAILTO=ops@example.com
PATH=/usr/bin
RETAIN=7

#### Café report ####
# Goes to the office.
0 9 * * 1-5\t${PING}
# 0 10 * * * old.sh
@reboot ${PING}
61 * * * * ${PING}
0 3 * * * /opt/backup.sh --all
every day
@daily ${PING}
@weekly ${PING}
`;

  test("each is carried over or flagged", () => {
    const imported = importOf(CRONTAB);
    expect(imported.jobs.map(({ name, line, definition }) => [name, line, definition.steps[0].type])).toEqual([
      ["cafe-report", 8, "http"],
      ["backup", 12, "fail"],
      ["example-com-ping", 14, "http"],
      ["example-com-ping-2", 15, "http"],
    ]);
    expect(imported.jobs[0].definition).toMatchObject({ title: "Café report", description: "Goes to the office." });
    expect(remarksOf(imported)).toEqual([
      "2 warning no_mail",
      "4 warning unused_variable",
      "9 warning disabled_job",
      "10 error unsupported_schedule",
      "11 error invalid_cron",
      "12 error unsupported_command",
      "13 error invalid_syntax",
    ]);
  });

  test.each([
    ["CRLF", CRONTAB.replaceAll("\n", "\r\n")],
    ["CR", CRONTAB.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${CRONTAB}`],
    ["blanks around lines", CRONTAB.replaceAll("\n", " \n\t")],
    ["no last line end", CRONTAB.trimEnd()],
  ])("%s makes no difference", (_, text) => {
    expect(importOf(text)).toEqual(importOf(CRONTAB));
  });

  test("a system crontab names a user before each command", () => {
    expect(importOf(`@daily root ${PING}`, { isSystem: true })).toEqual(importOf(`@daily ${PING}`));
  });

  test.each([
    ["no zone", `@daily ${PING}`, { zone: undefined }, "missing_timezone"],
    ["an unknown zone", `CRON_TZ=Berlin/Europe\n@daily ${PING}`, {}, "invalid_timezone"],
    ["a user column", `@daily root ${PING}`, {}, "user_column"],
    ["a missing user column", `@daily ${PING}`, { isSystem: true }, "user_column"],
    ["no jobs", "# nothing\nA=1\n", {}, "empty_file"],
    ["UTF-16", [...`@daily ${PING}`].join("\0"), {}, "invalid_encoding"],
    ["too many jobs", "@daily a\n".repeat(1001), {}, "too_large"],
  ])("%s refuses the whole file", (_, text, options, code) => {
    expect(importOf(text, options)).toMatchObject({ isRefused: true, jobs: [], problems: [{ code }] });
  });
});

describe("commands", () => {
  test.each([
    [`${PING} | mail ops`, 'needs a shell for "|"'],
    [`${PING} && ${PING}`, 'needs a shell for "&&"'],
    [`${PING}?a=1&b=2`, "put the URL in quotes"],
    [`${PING}?day=$(date)`, "the shell computes"],
    [`${PING}?q=a%20b`, "write \\%"],
    [`${PING}?n=$RANDOM`, 'the shell sets "RANDOM"'],
    [`${PING} $OPTIONS`, "$OPTIONS may hold options"],
    [`${PING} -d a=$A --data-urlencode b=$B`, "$B is percent-encoded"],
    [`${PING} -d @body.json`, "sends a file"],
    [`${PING} --cert me.pem`, '"--cert"'],
    [`${PING}/[1-3]`, "add -g"],
    [`${PING} -H “A: b”`, "special quote"],
    [`${PING} -d 'a`, "not closed"],
    [`${PING} -d ${"a".repeat(10_000)}`, "longer than 10,000 characters"],
    ["curl ftp://example.com/a", "not an http or https URL"],
    [`deploy ${PING}`, "add --system"],
  ])("leave a step that fails: %#", (command, reason) => {
    const { jobs, problems } = importOf(`@daily ${command}`);
    expect(jobs[0].definition.steps).toMatchObject([{ type: "fail" }]);
    expect(problems).toMatchObject([{ severity: "error", message: expect.stringContaining(reason) }]);
  });

  test.each([
    ["curl https://example.com", ["follows_redirects"]],
    [`${PING} -k`, ["checks_certificate"]],
    [`${PING} >> /var/log/ping 2>&1`, ["output_not_saved"]],
    [`${PING} -o /dev/null >/dev/null 2>&1 # quiet`, []],
    [`${PING} -m 7200`, ["timeout_differs"]],
    ["curl -L localhost:8080/tick", ["private_address"]],
    ["wget https://example.com", ["retries_differ", "output_not_saved"]],
    ["wget -qO- -t1 https://example.com", []],
  ])("say how the step differs: %s", (command, codes) => {
    const { problems } = importOf(`@daily ${command}`);
    expect(problems).toMatchObject(codes.map((code) => ({ severity: "warning", code })));
  });

  test("take a variable from the environment as a secret of its name, which jobs share", () => {
    const job = `@daily ${PING} -X POST -H "Authorization: Bearer $CRON_SECRET"`;
    const imported = importOf(`${job}\n${job}`);
    for (const { definition, secrets } of imported.jobs) {
      expect(definition.steps).toMatchObject([
        { type: "http", method: "POST", headers: { Authorization: "Bearer {{ secrets.CRON_SECRET }}" } },
      ]);
      expect(secrets).toEqual([
        { name: "CRON_SECRET", variable: "CRON_SECRET", place: "the Authorization header", line: 1 },
      ]);
    }
    expect(remarksOf(imported)).toEqual(["1 warning from_environment", "2 warning from_environment"]);
  });

  test("take their base address from the environment", () => {
    const imported = importOf("@daily . /etc/environment; curl -L $APP_URL/api/tick");
    expect(imported.jobs).toMatchObject([
      { name: "api-tick", definition: { steps: [{ url: "{{ secrets.APP_URL }}/api/tick" }] } },
    ]);
    expect(remarksOf(imported)).toEqual(["1 warning from_environment", "1 warning file_not_loaded"]);
  });

  test("keep their timeout and attempts", () => {
    expect(importOf(`@daily ${PING} -m10 --retry 3 --retry-delay 5`).jobs[0].definition.steps).toMatchObject([
      { timeout: "10s", retry: { attempts: 4, backoff: "5s", max_backoff: "5s" } },
    ]);
  });

  test.each([
    `@daily ${PING} -u ada:sesame`,
    "@daily curl https://ada:sesame@example.com",
    `@daily ${PING}?api_key=sesame`,
    `@daily ${PING}/sesame7c1f9a2b4d6e8`,
    `@daily ${PING} -H 'Authorization: Bearer sesame'`,
    `@daily ${PING} --json '{"password": "sesame"}'`,
    `TOKEN=sesame\n@daily ${PING}/$TOKEN`,
    `# password: sesame\n@daily ${PING}`,
    `@daily ${PING} -H "X-Key: sesame$SUFFIX"`,
    `@daily ${PING} -u $NAME:sesame`,
    "@daily mysqldump -psesame shop",
  ])("leave no credential in a file or a message: %s", (text) => {
    const { jobs, problems } = importOf(text);
    expect(JSON.stringify([jobs[0].definition, problems])).not.toContain("sesame");
  });
});
