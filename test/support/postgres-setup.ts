// Starts the server that all tests on PostgreSQL share. Each test has a database of its own on it.
import { PASSWORD, PostgresServer, query } from "./postgres-server.js";

export default async function setUp(project) {
  const server = await PostgresServer.create(["fsync = off", "max_connections = 200"]);
  // Checking a SCRAM secret takes longer than the rest of a sign-in. Tests that start their own servers do check one.
  await query(server.url(), `SET password_encryption = md5; ALTER ROLE belfry PASSWORD '${PASSWORD}'`);
  project.provide("postgresUrl", server.url());
  return () => server.remove();
}
