// Starts the server that all tests on PostgreSQL share. Each test has a database of its own on it.
import pg from "pg";
import { PASSWORD, PostgresServer } from "./postgres-server.js";

export default async function setUp(project) {
  const server = await PostgresServer.create(["fsync = off", "max_connections = 200"]);
  // Checking a SCRAM secret takes longer than the rest of a sign-in. Tests that start their own servers do check one.
  const client = new pg.Client(server.url());
  await client.connect();
  await client
    .query(`SET password_encryption = md5; ALTER ROLE belfry PASSWORD '${PASSWORD}'`)
    .finally(() => client.end());
  project.provide("postgresUrl", server.url());
  return () => server.remove();
}
