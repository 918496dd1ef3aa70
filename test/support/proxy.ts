import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

export async function listenOnLoopback(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

/**
 * An outbound proxy, which tunnels to 127.0.0.1 whatever address it is asked for. With `pem` it speaks TLS.
 * `answer` gives the status for a request, or nothing if it has dealt with the socket itself.
 */
export async function startProxy({ answer = () => 200, pem } = {}) {
  const asked = [];
  const server = pem ? createTlsServer({ key: pem, cert: pem }) : createServer();
  server.on("connect", ({ url, headers }, socket) => {
    asked.push({ target: url, host: headers.host, login: headers["proxy-authorization"] });
    socket.on("error", () => undefined);
    const status = answer(url, socket);
    if (status === undefined) return;
    if (status !== 200) return void socket.end(`HTTP/1.1 ${status} No\r\ncontent-length: 2\r\n\r\nNo`);
    const onward = connect(Number(url.split(":").at(-1)), "127.0.0.1").on("error", () => socket.destroy());
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    socket
      .on("close", () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  });
  return { asked, server, host: `127.0.0.1:${await listenOnLoopback(server)}` };
}
