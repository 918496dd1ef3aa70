// Endpoints that give Belfry trouble. Apart from the sink, which would note arrivals late while it sends these answers.
import { createServer } from "node:http";

const LARGE = Buffer.from(
  JSON.stringify(
    Array.from({ length: 19_388 }, (_, index) => ({
      id: 100_000 + index,
      name: `Customer ${100_000 + index}`,
      ok: true,
    })),
  ),
);
const ENDPOINTS = {
  hanging: () => undefined,
  large: (response) => response.setHeader("content-type", "application/json").end(LARGE),
};

const counts = {};

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const name = request.url.slice(1);
  counts[name] = (counts[name] ?? 0) + 1;
  ENDPOINTS[name](response);
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));

process.on("message", ({ name }) => {
  process.send({ name, count: counts[name] ?? 0 });
  counts[name] = 0;
});
process.on("disconnect", () => process.exit());
