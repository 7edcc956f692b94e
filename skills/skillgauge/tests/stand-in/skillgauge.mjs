#!/usr/bin/env node
// Stands in for the skillgauge command in this skill's benchmark, so that a trial needs no database and no second model.
// Its replies are shortened from the demo's, whose model is simulated. The first one whose words were all given is used.
import { appendFileSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const args = process.argv.slice(2);
appendFileSync(join(homedir(), 'skillgauge-commands.log'), `${args.join(' ')}\n`);

const given = args.flatMap((word) => word.split(/[/=]/));
const replies = JSON.parse(readFileSync(new URL('replies.json', import.meta.url), 'utf8'));
const unknown = { code: 2, reply: { error: { code: 'not_found', message: 'There is no record of that here.' } } };
const { reply, code = 0 } = replies.find(({ words }) => words.every((word) => given.includes(word))) ?? unknown;
console.log(JSON.stringify(reply, null, 2));
process.exitCode = code;
