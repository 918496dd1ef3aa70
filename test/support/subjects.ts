import { isOnPostgres } from "./database.ts";
import { manual, onEvent, pause, startRig } from "./rig.ts";

const TABLES = isOnPostgres
  ? "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'locks'"
  : "SELECT name FROM sqlite_schema WHERE type = 'table'";

/** Every row of every table, by the database's own catalog, so that a new table is searched too. */
export async function allRows(rig) {
  const tables = {};
  for (const table of await rig.sql.column(TABLES)) tables[table] = await rig.sql.rows(`SELECT * FROM ${table}`);
  return tables;
}

/** The columns that hold the text, and "files" if SQLite's database or its log does. */
export async function placesOf(rig, text) {
  await rig.settle();
  const holds = (value) => String(value).toLowerCase().includes(text);
  const places = Object.entries(await allRows(rig)).flatMap(([table, rows]) =>
    rows.flatMap((row) =>
      Object.keys(row)
        .filter((column) => holds(row[column]))
        .map((column) => `${table}.${column}`),
    ),
  );
  if (!isOnPostgres && holds(await rig.database.text())) places.push("files");
  return [...new Set(places)].sort();
}

export const mail = (id, subject, text = "Dear {{ trigger.data.name }}") => ({
  id,
  type: "email",
  connection: "mail",
  to: "{{ trigger.data.email }}",
  subject,
  text,
});

export const REMINDER = onEvent(
  { event: "booked" },
  [mail("confirm", "Booked"), pause("1d"), mail("remind", "Tomorrow")],
  {
    name: "reminder",
    settings: { cancel_on: "called_off" },
  },
);

export const booked = (name, more = {}) => ({
  type: "booked",
  id: `booking-of-${name}`,
  key: `visit-of-${name}`,
  subject: `customer-${name}`,
  data: { name, email: `${name}@example.com` },
  ...more,
});

export const named = (name, steps, more = {}) => manual(steps, { name, ...more });

const ANSWER = { outcome: "succeeded", output: { status: 200, headers: {}, body: null } };

/** With a connection "mail", whose messages are all accepted. A fetched file holds its own address. */
export async function startMailRig(options?) {
  const rig = await startRig(options);
  await rig.succeed("PUT", "/v1/connections/mail", {
    type: "smtp",
    url: "smtp://example.com",
    from: "desk@example.com",
  });
  rig.onSend = (attempt) =>
    attempt.type === "email"
      ? attempt.resolve({ outcome: "succeeded", output: { message_id: "1" } })
      : attempt.resolve({ ...ANSWER, file: { type: "text/plain", base64: btoa(attempt.input.url) } });
  return rig;
}

export const erase = (rig, subject, headers?) =>
  rig.succeed("DELETE", `/v1/subjects/${encodeURIComponent(subject)}`, undefined, headers);
