const MB = 1024 * 1024;

/** Input past one of these is refused with a message that names it. */
export const LIMITS = {
  /** At one time, in a trial's sandbox. */
  trialProcesses: 1024,
  /** One line, JSON document or captured body. */
  documentBytes: 64 * MB,
  nesting: 200,
  /** A capture that is written as several lines. Node can hold no longer text. */
  captureBytes: 500 * MB,
  /** One upload, once unpacked. */
  uploadBytes: 10 * 1024 * MB,
  benchmarkBytes: 10 * MB,
  benchmarkPrompts: 50_000,
  skillFileBytes: MB,
  skillFolderFiles: 2000,
  skillFolderBytes: 50 * MB,
  /** What a benchmark's `files` may copy into its trials. */
  inputFiles: 10_000,
  inputFileBytes: 64 * MB,
  inputFilesBytes: 256 * MB,
  /** What is kept of the files that one trial changed. The rest is listed or counted, and not refused. */
  keptFiles: 200,
  keptFileBytes: MB,
  keptFilesBytes: 4 * MB,
  /** A trial's command that writes more is killed. */
  commandOutputBytes: 64 * MB,
  /** Of a command agent's longer reply, the start and the end are kept. */
  commandReplyBytes: 2 * MB,
  pageSize: 500,
} as const;

export const PASSWORD_LENGTH = { min: 12, max: 128 } as const;
