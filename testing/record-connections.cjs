// Preloaded into a server's processes and threads. It notes each address that they dial or look up, and dials no other machine.
const { appendFileSync } = require('node:fs');
const dgram = require('node:dgram');
const dns = require('node:dns');
const net = require('node:net');

function note(host, port) {
  appendFileSync(process.env.CONNECTIONS_FILE, `${host}:${port}\n`);
  if (host !== '127.0.0.1') throw new Error(`${host} is not to be reached from a test.`);
}

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const { path, host = 'localhost', port } = Array.isArray(args[0]) ? args[0][0] : net._normalizeArgs(args)[0];
  if (!path) note(host, port);
  return connect.apply(this, args);
};

for (const resolver of [dns, dns.promises]) {
  for (const name of Object.keys(resolver).filter((key) => /^(lookup|resolve)/.test(key))) {
    const ask = resolver[name];
    resolver[name] = (host, ...rest) => {
      if (!net.isIP(host)) note(host, 'dns');
      return ask(host, ...rest);
    };
  }
}

dgram.Socket.prototype.send = () => note('udp', 0);
