import { note } from '@/cli/output';
import { countWorkers } from '@/services/tasks/workers';

/** For a command that ends with its work in the queue. `what` is such as "The run". */
export async function noteIfNoWorker(what: string): Promise<void> {
  if ((await countWorkers()) > 0) return;
  note(`No worker is running. ${what} stays in the queue, and starts when \`skillgauge serve\` or \`worker\` does.`);
}
