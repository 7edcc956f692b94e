import { routeRequest } from '@/app/_server/api/router';

// Every call under this path comes here. The folder's name is the label, in metrics and logs, of a path that no call has.
export {
  routeRequest as DELETE,
  routeRequest as GET,
  routeRequest as OPTIONS,
  routeRequest as PATCH,
  routeRequest as POST,
  routeRequest as PUT,
};
