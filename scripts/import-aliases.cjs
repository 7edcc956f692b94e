// dependency-cruiser cannot read tsconfig.json without TypeScript's JavaScript API, so it gets the `@/` alias here.
module.exports = { resolve: { alias: { '@': process.cwd() } } };
