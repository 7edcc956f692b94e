export const READ_SKILL = 'read_skill';

export const HTTP_REQUEST = 'http_request';

export const SEARCH_TOOLS = 'search_tools';

export const RUN_CODE = 'run_code';

export const BASH = 'bash';

export const READ_FILE = 'read_file';

export const WRITE_FILE = 'write_file';

export const EDIT_FILE = 'edit_file';

/** Every agent has tools of its own for these. */
export const AGENT_TOOLS: readonly string[] = [READ_SKILL, BASH, READ_FILE, WRITE_FILE, EDIT_FILE];

/** In `allow_writes` and in refusals: what a trial's commands send to a host. */
export const NETWORK = 'network';
