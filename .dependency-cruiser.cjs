// Inside core and services, imports run one way. Biome holds the layers themselves apart.
const { readdirSync } = require('node:fs');

/** A folder may import those after it, and the files that lie beside the folders. Those files import no folder. */
const ORDER = {
  services: [
    'gateway',
    'system',
    'backup',
    'erasure',
    'import',
    'alerts',
    'check',
    'loops',
    'proposals',
    'drafts',
    'review',
    'running',
    'routing',
    'schedules',
    'history',
    'comparisons',
    'runs',
    'benchmarks',
    'sessions',
    'failures',
    'context',
    'budgets',
    'costs',
    'skills',
    'connectors',
    'prices',
    'captures',
    'people',
    'tasks',
    'access',
    'teams',
    'audit',
  ],
  core: [
    'check',
    'loops',
    'proposals',
    'drafts',
    'routing',
    'comparisons',
    'runs',
    'workspace',
    'benchmarks',
    'agents',
    'review',
    'sessions',
    'failures',
    'tools',
    'settings',
    'connectors',
    'erasure',
    'costs',
    'context',
    'importers',
    'skills',
    'gateway',
    'storage',
    'captures',
    'sandbox',
    'models',
    'prices',
    'clients',
    'dialects',
    'records',
    'alerts',
    'system',
    'backup',
    'audit',
    'access',
    'secrets',
    'search',
    'yaml',
    'time',
    'format',
  ],
};

function rulesOf([layer, folders]) {
  const present = readdirSync(layer, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const unlisted = present.find(({ name }) => !folders.includes(name));
  if (unlisted) throw new Error(`Give ${layer}/${unlisted.name} its place in .dependency-cruiser.cjs.`);
  const upwards = folders.slice(1).map((folder, at) => ({
    name: `${layer}-order`,
    from: { path: `^${layer}/${folder}/` },
    to: { path: `^${layer}/(${folders.slice(0, at + 1).join('|')})/` },
  }));
  return [...upwards, { name: `${layer}-root`, from: { path: `^${layer}/[^/]+$` }, to: { path: `^${layer}/[^/]+/` } }];
}

module.exports = {
  forbidden: [
    ...Object.entries(ORDER).flatMap(rulesOf),
    { name: 'unresolved', from: {}, to: { couldNotResolve: true } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    parser: 'swc',
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$|/fixtures/' },
    webpackConfig: { fileName: 'scripts/import-aliases.cjs' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
