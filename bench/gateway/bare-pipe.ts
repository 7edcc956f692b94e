// The least that a proxy on node:http can do: the floor against which the gateway's own cost shows.
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

const upstream = { host: '127.0.0.1', port: Number(process.argv[2]), agent: new Agent({ keepAlive: true }) };

const server = createServer((incoming, outgoing) => {
  const { url: path, method, headers } = incoming;
  const call = request({ ...upstream, path, method, headers }, (reply) => {
    reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
  });
  incoming.pipe(call.on('error', () => outgoing.destroy()));
});
server.listen(0, '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
