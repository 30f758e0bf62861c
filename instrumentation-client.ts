// Runs before any page. zod tries `eval` as it builds its first schema, which the content security policy would report.
// Its shared settings are set directly, as importing `config` would put zod in every page's first load.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
