// A TCP proxy on loopback that makes each round trip longer. In a process of its own, so that the callers' work adds nothing.
import { connect, createServer } from "node:net";

const [port, delayMs] = process.argv.slice(2).map(Number);

const server = createServer({ noDelay: true }, (client) => {
  const upstream = connect({ host: "127.0.0.1", port, noDelay: true });
  // Timers of one length fire in order. All of the delay is on the way out, since each timer is up to a millisecond off.
  client.on("data", (chunk) => setTimeout(() => upstream.write(chunk), delayMs));
  client.on("close", () => setTimeout(() => upstream.end(), delayMs));
  upstream.pipe(client);
  client.on("error", () => upstream.destroy());
  upstream.on("error", () => client.destroy());
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
