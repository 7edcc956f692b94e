export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_WEB_PORT = 4700;
export const DEFAULT_GATEWAY_PORT = 4701;
