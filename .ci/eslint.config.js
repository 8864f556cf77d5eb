const { recommended } = require("@eslint/js").configs;
const globals = require("globals");

module.exports = [
  recommended,
  { files: ["src/**/*.js", "bindings/web/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser, parserOptions: { ecmaFeatures: { impliedStrict: true } } } },
  { files: ["tests/**/*.js", "benches/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
