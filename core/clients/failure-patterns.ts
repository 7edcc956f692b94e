/** Ordinary work. A `slip` is a call that was wrong in itself, such as an edit whose text is not in the file. */
export const ROUTINE_CATEGORIES = ['test', 'code', 'conflict', 'no_match', 'slip', 'cancelled'] as const;

/** Something that is wrong around the agent. `command` and `tool` are failures that no pattern knows. */
export const FAULT_CATEGORIES = [
  'missing_tool',
  'lock',
  'network',
  'permission',
  'service',
  'environment',
  'timeout',
  'skill_script',
  'tool',
  'command',
] as const;

export type Category = (typeof ROUTINE_CATEGORIES)[number] | (typeof FAULT_CATEGORIES)[number];

/**
 * What one line of output means. The third part names the failure where programs word it differently, or where a value
 * in the line tells two faults apart. `$1` in it is the pattern's first group.
 */
export type Pattern = [Category, RegExp, string?];

/** These read like faults, but come of what the agent chose to do, so they are looked for first. */
export const OWN_DOING: Pattern[] = [
  [
    'slip',
    /\/(?:go-build\d+|target\/[\w-]+)\/\S+: (?:exec format error|cannot execute binary)/i,
    'Ran what it had built for another platform',
  ],
  ['slip', /^Working directory .* (?:was deleted|no longer exists)/, 'The working directory was deleted'],
  // A client's reviewer judges one action, where a rule denies every call of a kind.
  [
    'slip',
    /^Permission for this action .{0,40}auto mode|action was rejected due to unacceptable risk/,
    "Refused by the client's own review of the action",
  ],
];

/** Faults of the machine, which explain a red test or a failed build too. The first that fits any line counts. */
export const MACHINE_FAULTS: Pattern[] = [
  ['missing_tool', /command not found: ([\w.+-]+)/, 'Command not found: $1'],
  ['missing_tool', /(?:^|[ /])([\w.+-]+): command not found/, 'Command not found: $1'],
  ['missing_tool', /^(?:\S*\/)?(?:sh|dash|ash): (?:\d+: )?([\w.+-]+): not found/, 'Command not found: $1'],
  ['missing_tool', /^env: ['‘]?([\w.+-]+)['’]?: No such file/, 'Command not found: $1'],
  ['missing_tool', /^make(?:\[\d+\])?: ([\w.+-]+): No such file/, 'Command not found: $1'],
  ['missing_tool', /'([\w.+-]+)' is not recognized as (?:an internal|(?:the|a) name)/, 'Command not found: $1'],
  ['missing_tool', /"([\w.+-]+)": executable file not found/, 'Command not found: $1'],
  ['missing_tool', /\bspawn(?:Sync)? ([\w.+-]+) ENOENT/, 'Command not found: $1'],
  ['missing_tool', /(?:Error|python[\d.]*): No module named '?(\w+)'?$/, 'No module named $1'],
  ['missing_tool', /Error.*: Cannot find (?:module|package) '(@?\w[\w./-]*)'/, 'Cannot find module $1'],
  ['missing_tool', /Executable doesn't exist at|linker `\w+` not found|Unable to locate a Java Runtime|xcrun: error/],
  ['missing_tool', /error while loading shared libraries: ([^: ]+)/, 'Cannot load the library $1'],
  ['permission', /Unable to create '.*\.lock': (?:Operation not permitted|Permission denied|Read-only)/],
  ['lock', /Unable to create '(?:.*[\\/])?([^\\/]+\.lock)': File exists/, 'Unable to create $1: File exists'],
  ['lock', /(?:could not|unable to|failed to) (?:get|acquire|obtain) (?:\S+ ){0,3}lock|database is locked/i],
  ['lock', /Another git process seems|parallel golangci-lint is running|Timeout waiting to lock|could not lock config/],
  ['lock', /EADDRINUSE|address already in use|port is already allocated/i],
  ['environment', /(?:Cannot|failed to) connect to the docker (?:daemon|API)/i, 'Cannot connect to the Docker daemon'],
  ['environment', /no space left on device|ENOSPC|disk quota exceeded/i, 'No space left on device'],
  ['environment', /too many open files|cannot allocate memory|heap out of memory|OutOfMemoryError|OOMKilled/i],
  ['environment', /exec format error|bad interpreter|bad CPU type|GLIBC_[\d.]+' not found|NODE_MODULE_VERSION/i],
  ['environment', /requires go >= |does not match go tool version|Go language version .* is lower than/],
  ['environment', /Unsupported class file major|UnsupportedClassVersionError|invalid (?:source|target) release/],
  [
    'environment',
    /JAVA_HOME (?:is|environment)|requires rustc [\d.]+|rustup could not choose|requires a different Python/,
  ],
  [
    'environment',
    /externally-managed-environment|engine "node" is incompatible|No version is set for (?:shim|command)/,
  ],
  ['environment', /Config files? .* not trusted|detected dubious ownership|\.envrc is blocked/],
  ['environment', /gpg failed to sign|Couldn't (?:sign message|get agent socket)|Author identity unknown/],
  [
    'network',
    /could(?: not|n't) resolve (?:host|proxy)|no such host|\bENOTFOUND\b|EAI_AGAIN|failure in name resolution|Name or service not known|nodename nor servname|UnknownHostException|failed to lookup address/i,
    'Could not resolve host',
  ],
  ['network', /network is unreachable|no route to host|E(?:NET|HOST)UNREACH|error connecting to \w+\.\w|proxyconnect/i],
  ['network', /(?:ECONNREFUSED \S*:|Failed to connect to \S+ port )(\d+)/, 'Could not connect to port $1'],
  ['network', /(?::|port )(\d+)(?:: connect| failed)?: connection refused/i, 'Could not connect to port $1'],
  ['network', /connection refused|ECONNREFUSED/i],
  ['permission', /bind: operation not permitted|listen EPERM/, 'Not permitted to listen on a port'],
  ['permission', /operation not permitted|\bEPERM\b|read-only file system|\bEROFS\b/i],
];

/** Faults whose words a test may well print on purpose, so they count only where no test or build has failed. */
export const OTHER_FAULTS: Pattern[] = [
  ['permission', /^Permission (?:for this action|to use (?:\w+)).*?denied/, 'Denied by the permission rules'],
  ['permission', /rejected: blocked by policy/, 'Denied by the permission rules'],
  ['permission', /requested permissions? to .* haven't granted|requires? (?:explicit )?approval|denied by policy/],
  [
    'permission',
    /^\w+:\w+ hook (?:blocking )?error|blocked by (?:a |the )?(?:\w+ )?(?:hook|sandbox|policy)|sandbox denied/i,
  ],
  ['permission', /Permission denied \(publickey|Host key verification failed|could not read (?:Username|Password)/],
  [
    'permission',
    /permission denied|\bEACCES\b|access (?:is )?denied|AccessDenied|sudo: a (?:password|terminal) is required/i,
  ],
  [
    'permission',
    /authentication (?:failed|required)|bad credentials|not (?:logged in|authenticated|authorized)|\bunauthori[sz]ed\b|(?:run|try|use):? +['"`]?[\w-]+ (?:auth )?login|(?:token|credentials?|session) (?:has |have |is )?(?:expired|invalid)|invalid (?:api.key|token)|required scopes?|Resource not accessible|Unable to locate credentials/i,
  ],
  ['permission', /\b(?:HTTP(?:\/[\d.]+)?|status(?: code)?|error):? 40[137]\b|\b403 Forbidden|code E40[13]\b/i],
  ['permission', /protected branch|\bGH0\d\d\b|\[remote rejected\]|Permission to \S+ denied/],
  [
    'service',
    /rate.limit (?:exceeded|reached)|secondary rate limit|too ?many ?requests|quota exceeded|overloaded_error/i,
  ],
  ['service', /\b(?:HTTP(?:\/[\d.]+)?|status(?: code)?|returned error|API Error):? (?:429|5\d\d)\b/i],
  ['service', /service (?:temporarily )?unavailable|bad gateway|gateway time-?out|internal server error/i],
  ['service', /connection (?:reset|closed by)|ECONNRESET|socket hang up|connection was closed/i],
  ['network', /connection timed out|ETIMEDOUT|i\/o timeout|handshake timeout|fetch failed/i],
  [
    'network',
    /x509: |certificate (?:verify failed|problem|has expired)|self.signed certificate|^curl: \((?:5|6|7|28|35|52|56|60)\)/i,
  ],
  [
    'network',
    /Could not read from remote repository|Could not transfer artifact|CONNECT tunnel failed|blocked by .*allowlist/i,
  ],
  [
    'environment',
    /\b([A-Z][A-Z\d]*_[A-Z\d_]+)['"`]?:? (?:environment variable )?(?:is not set|not set|must be set|is required|unbound variable)/,
    '$1 is not set',
  ],
  [
    'environment',
    /\/dev\/tty|not a (?:tty|terminal)\b|Inappropriate ioctl|terminal prompts disabled|Terminal is dumb/i,
  ],
  ['environment', /is being deprecated|unsupported version of the configuration|\bERESOLVE\b|is not installed\b/],
  ['missing_tool', /^error: no such (?:sub)?command: `([\w-]+)`/, 'Command not found: cargo $1'],
  ['missing_tool', /^(git|docker): '([\w-]+)' is not a \w+ command/, 'Command not found: $1 $2'],
  [
    'timeout',
    /^command timed out|terminated command after exceeding timeout|exceeded the timeout/i,
    'The command timed out',
  ],
];

/** Errors in the code that is being written. A compiler's comes first, since it fails the tests as well. */
export const WORK: Pattern[] = [
  ['code', /^\S+\.go:\d+:\d+: \S/],
  ['code', /\berror (?:TS|CS)\d+: |^error\[E\d+\]: |^e: \S+\.kts?\b|^\[ERROR\] \S+\.(?:java|kt|scala):/],
  ['code', /^\S+\.\w+:\d+(?::\d+)?(?::| -) (?:fatal )?error\b/],
  ['test', /^--- FAIL: ([^\s/]+)/, 'Failed test $1'],
  ['test', /^(?:FAILED|ERROR) \S+\.py::([^\s[]+)/, 'Failed test $1'],
  ['test', /^(?:FAIL|ERROR): (test\w*) \(/, 'Failed test $1'],
  ['test', /^test (\S+) \.\.\. FAILED/, 'Failed test $1'],
  ['test', /^(\S+ > .+) FAILED$/, 'Failed test $1'],
  ['test', /^\[ERROR\] (\S+) .*<<< (?:FAILURE|ERROR)!/, 'Failed test $1'],
  [
    'test',
    /^(?:● (?!Console)|FAIL +(?=\S+ > )|not ok \d+ (?:- )?|\(fail\) |rspec \S+ # )(.+?)(?: \[[\d.]+m?s\])?$/,
    'Failed test $1',
  ],
  [
    'code',
    /^\S+\.(?:py|pyi|[cm]?[jt]sx?|rb|rs|sh|md|ya?ml|css|vue):\d+:\d+:? +\S|^\d+:\d+ +(?:error|warning) +\S|^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]/,
  ],
  ['code', /^(?:Syntax|Indentation|Name|Reference|Import)Error: |\bSC\d{4}\b|Cannot find module '[./]|^Type error: /],
  [
    'code',
    /^would reformat|Code style issues found|^Diff in \S+|not (?:properly |correctly )?formatted|files? (?:need|were modified by this hook)/i,
  ],
  ['code', /missing go\.sum entry|updates to go\.mod needed|no required module provides|import cycle not allowed/],
  [
    'test',
    /^FAIL(?:\s|$)|^(?:=+ |Tests?:? +|Test Files +)?\d+ (?:failed|failing)\b|^AssertionError|^test result: FAILED|Tests run: \d+, Failures|^\d+ examples?, [1-9]/,
  ],
  [
    'code',
    /^panic: |panicked at |could not compile|COMPILATION ERROR|Compilation failed|Failed to compile|^\d+ issues:|^Found \d+ errors?|^✖ \d+ problems?/,
  ],
  [
    'test',
    /^[^\t]+\t(?:fail|pending)\t|^Some checks (?:were not successful|are still pending)|^X .* in \d+[ms]|completed with 'failure'/,
    'Checks have not passed',
  ],
  [
    'conflict',
    /^CONFLICT \(|^error: could not apply|unmerged (?:files|paths)|needs merge$|is not mergeable/,
    'Merge conflict',
  ],
  [
    'conflict',
    /^! \[rejected\]|Not possible to fast-forward|have divergent branches/,
    'The branch is behind its remote',
  ],
  [
    'conflict',
    /would be overwritten by|You have unstaged changes|contains uncommitted changes/,
    'Uncommitted changes are in the way',
  ],
];

export const CANCELLED: Pattern[] = [
  ['cancelled', /^Sibling tool call errored|^Cancelled: parallel tool call/, 'Cancelled, since another call failed'],
  [
    'cancelled',
    /^\[(?:Request interrupted|Operation Cancelled)|^(?:Interrupted|aborted) by user|^Tool execution (?:was )?(?:aborted|cancelled)|^Command was (?:aborted|cancelled)|^\^C|^signal: interrupt|^KeyboardInterrupt/,
    'Interrupted',
  ],
];

/** Calls that were wrong in themselves, and looks that found nothing. */
export const SLIPS: Pattern[] = [
  [
    'slip',
    /String to replace not found|Failed to find (?:expected lines|context)|could not find (?:the string to replace|oldString)|oldString not found|0 occurrences found/i,
    'String to replace not found',
  ],
  [
    'slip',
    /Found \d+ matches of the string|Found multiple matches|expected \d+ occurrences? but found/i,
    'The string to replace is not unique',
  ],
  ['slip', /File has not been read yet|You must read (?:the )?file/, 'File has not been read yet'],
  [
    'slip',
    /has been (?:unexpectedly )?modified since|File has been unexpectedly modified/,
    'File has been modified since it was read',
  ],
  ['slip', /exceeds maximum allowed (?:tokens|size)/, 'The file is too large to read at once'],
  ['slip', /^Blocked: sleep/, 'Blocked: sleep before a command'],
  [
    'slip',
    /^No changes to (?:make|apply)|^InputValidationError|^apply_patch verification failed|^failed to parse function arguments|arguments provided to the tool are invalid|^params must have|^write_stdin failed|^You are not in plan mode|^No (?:task|shell) found|^Task \S+ is not running/,
  ],
  ['slip', /\bEISDIR\b|is a directory|not a directory/i, 'A file was taken for a folder, or the reverse'],
  ['slip', /no matches found: /, 'The shell found no match for a pattern'],
  [
    'slip',
    /\b(?:unknown|unrecognized|invalid|illegal|unexpected|no such) (?:shorthand |JSON )?(?:flag|option|switch|argument|command|subcommand|field)|flag provided but not defined|accepts (?:at most )?\d+ arg|arguments are required|required flag/i,
  ],
  [
    'slip',
    /syntax error|parse error|unexpected EOF while|unmatched ['"`]|bad substitution|unterminated|read-only variable|^jq: error|^(?:sed|awk): (?:\d|-e)|is not allowed in a regex|unrecognized file type/i,
  ],
  [
    'slip',
    /not a git repository|cannot find main module|go\.mod file not found|^no Go files in|does not contain main module|could not find `Cargo\.toml`|No rule to make target|Missing script:|no task \S+ found|already exists|File exists|Directory not empty|is already (?:checked out|used by)|ambiguous argument|bad (?:revision|object)|invalid (?:object name|reference)|patch does not apply/i,
  ],
  // What git and gh say of the state that a repository is in.
  [
    'slip',
    /not a valid (?:object|commit|ref|branch)|Needed a single revision|no merge base|no (?:rebase|merge|cherry-pick)\b.* in progress|not fully merged|branch '\S+' not found|Cannot delete branch|not something we can merge|outside repository|not a working tree|contains modified or untracked|No commits between|is still in progress|your own pull request/i,
  ],
  [
    'no_match',
    /no such file or directory|^(?:File|Path|Directory) (?:does not exist|not found)|\bENOENT\b|cannot find (?:the )?path/i,
    'No such file or directory',
  ],
  [
    'no_match',
    /did not match any file|does not exist in '|exists on disk, but not in|no upstream configured|has no upstream branch|no (?:open )?pull requests found|no checks reported|nothing (?:added )?to commit|no changes added to commit|no tests? (?:files )?(?:ran|found)|couldn't find remote ref|No such (?:process|container|image|remote)|no stash entries/i,
  ],
  [
    'no_match',
    /\b(?:HTTP|status(?: code)?|returned error)"?:? ?"?404\b|Could not resolve to an? \w+/i,
    'Not found (404)',
  ],
  ['slip', /^(?:error: )?usage:/i],
];
