// Notes when each run's post arrives. In a process of its own, so that the callers' work does not pass for lateness.
import { createServer } from "node:http";

const groups = new Map();

function groupOf(name) {
  if (!groups.has(name)) groups.set(name, { ids: new Set(), lateness: [], lastAt: 0, repeats: 0, wanted: Infinity });
  return groups.get(name);
}

function reportIfWhole(name) {
  const { lateness, lastAt, repeats, wanted } = groupOf(name);
  if (lateness.length < wanted) return;
  groups.delete(name);
  process.send({ name, lateness, lastAt, repeats });
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const name = request.url.slice(1);
  let body = "";
  request.on("data", (chunk) => {
    body += chunk;
  });
  request.on("end", () => {
    const { id, t } = JSON.parse(body);
    const group = groupOf(name);
    response.end("{}");
    if (group.ids.has(id)) group.repeats++;
    else {
      group.ids.add(id);
      group.lastAt = Date.now();
      group.lateness.push(group.lastAt - t);
      reportIfWhole(name);
    }
  });
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));

process.on("message", ({ name, wanted }) => {
  groupOf(name).wanted = wanted;
  reportIfWhole(name);
});
process.on("disconnect", () => process.exit());
