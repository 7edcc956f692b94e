import { Socket } from 'node:net';

// The parent holds the other end of standard input, which the system closes however the parent ends. This is a thread,
// so that it notices while a page is blocking the main one.
new Socket({ fd: 0, readable: true, writable: false })
  .on('error', () => {})
  .on('close', () => process.kill(process.pid, 'SIGKILL'))
  .resume();
