import workerpool from 'workerpool';
import { JOBS, type Jobs } from './jobs';

workerpool.worker({
  ...JOBS,
  async readSlice(...input: Parameters<Jobs['readSlice']>) {
    const slice = await JOBS.readSlice(...input);
    return new workerpool.Transfer(slice, [slice.bytes.buffer]);
  },
});
