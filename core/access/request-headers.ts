// Next gives a page neither of these, so the web server sets them as headers, replacing any that the client sent.

/** The address at the other end of the socket. */
export const PEER_HEADER = 'x-skillgauge-peer';
/** The path and query that were asked for. */
export const PATH_HEADER = 'x-skillgauge-path';
