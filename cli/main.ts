import { CommanderError } from 'commander';
import { SkillgaugeError } from '@/core/errors';
import { EXIT, exitWhenFlushed, reportFailure, setExitCode, setJsonOutput } from './output';
import { createProgram } from './program';

function fail(error: unknown): void {
  if (!(error instanceof CommanderError)) reportFailure(error);
  else if (error.code === 'commander.help' && error.exitCode !== 0) setExitCode(EXIT.couldNotRun);
  else if (error.exitCode !== 0) {
    reportFailure(new SkillgaugeError('invalid', `${error.message.replace(/^error: /, '')}\nAdd --help for usage.`));
  }
}

// Left alone, Node would exit with 1, which here means that a check failed.
process.on('uncaughtException', (error) => {
  fail(error);
  void exitWhenFlushed();
});
// A write past a limit on file sizes must only fail. Without a listener, write-file-atomic's handler would end the process.
process.on('SIGXFSZ', () => {});
// A reader that has had enough, such as `head`, is no failure, and does not change the result.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && stream === process.stdout) setExitCode(EXIT.couldNotRun);
  });
}

// Idle database connections do not keep Node running, and a command may be waiting on one.
setInterval(() => {}, 60_000);

const program = createProgram().on('option:json', () => setJsonOutput(true));
const [first, ...rest] = process.argv.slice(2);
const args = first === undefined || first === 'help' ? [...rest, '--help'] : [first, ...rest];
await program.parseAsync(args, { from: 'user' }).catch(fail);
await exitWhenFlushed();
