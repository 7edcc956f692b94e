// A process of its own, since the sign-in library keeps to the first database that it is used on.
import { inInstall } from './fill';
import { subjectsOf } from './subjects';

await inInstall(process.argv[2] ?? '', async () => {
  console.log(JSON.stringify({ admin: await subjectsOf('admin'), member: await subjectsOf('member') }));
});
