// Starts the server that all tests on PostgreSQL share. Each test has a database of its own on it.
import { PostgresServer } from "./postgres-server.js";

export default async function setUp(project) {
  const server = await PostgresServer.create(["fsync = off", "max_connections = 200"]);
  project.provide("postgresUrl", server.url());
  return () => server.remove();
}
