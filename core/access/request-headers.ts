// Next tells a page neither of these, so the web server writes them over whatever a request came with.

/** The address at the other end of the socket. */
export const PEER_HEADER = 'x-skillgauge-peer';
/** The path and query that were asked for. */
export const PATH_HEADER = 'x-skillgauge-path';
