import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback server that notes what it is sent. While `isHanging`, it gives no answer. */
export async function startReceiver() {
  const receiver = { requests: [], isHanging: false, host: "", url: "" };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    receiver.requests.push({ path: request.url, headers: request.headers, body, at: Date.now(), response });
    if (!receiver.isHanging) response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  receiver.host = `127.0.0.1:${server.address().port}`;
  receiver.url = `http://${receiver.host}`;
  return receiver;
}
