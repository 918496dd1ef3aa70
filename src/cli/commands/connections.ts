import type { ConnectionRequest, ConnectionView } from "../../contract/connections.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { Failure, Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report, type Span } from "../output.ts";
import { readAllByName } from "../paging.ts";
import { assertReadable, readSource } from "../source-file.ts";

export async function listConnections(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listConnections(query)));
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0
      ? [`There are no connections yet. To add one: ${invocation()} connections set NAME FILE`]
      : table(data.map(row), ["name", "type", "from", "server", "credentials", "concurrency", "status"]),
  );
}

export async function setConnection(name: string, file: string, flags: ServerFlags): Promise<void> {
  try {
    const source = await readSource(file);
    assertReadable([source]);
    const request = source.value as ConnectionRequest;
    const connection = await callServer(flags, (client) => client.setConnection(name, request));
    report(flags, connection, () => [
      connection.status === "ready"
        ? `Stored the connection ${name}. To try it: ${invocation()} connections test ${name} TO`
        : `Stored the connection ${name}. Runs wait until an admin connects it, in the web app's settings.`,
    ]);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // The line of the file is left out, since it may hold a password.
    throw new Refused(error.findings.map((finding) => ({ ...finding, source: undefined })));
  }
}

export async function deleteConnection(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteConnection(name));
  report(flags, { name, deleted: true }, () => [`Deleted the connection ${name}.`]);
}

export async function testConnection(name: string, to: string, flags: ServerFlags): Promise<void> {
  const test = await callServer(flags, (client) => client.testConnection(name, { to }));
  if (test.error) throw new Failure(test.error.code, test.error.message);
  report(flags, test, () => [
    `Sent a test to ${to}${test.message_id === null ? "" : `, with the id ${test.message_id}`}.`,
  ]);
}

function row(connection: ConnectionView): Span[] {
  const server = connection.type === "smtp" ? connection.url : (connection.base_url ?? "the provider's");
  const { name, type, has_credentials, concurrency, status } = connection;
  const from = connection.type === "http" ? "" : connection.from;
  return [
    name,
    type,
    from,
    server,
    has_credentials ? "stored" : "none",
    String(concurrency ?? "no limit"),
    status.replace("_", " "),
  ];
}
