// The puzzle as an address, and back.
/* global puzzle */
/* exported link */

const link = {
  /** @param {string} tab */
  write(tab) {
    const { n, rules, toml, stars, pieces, regions } = puzzle.state;
    const grid = puzzle.grid();
    const comma = grid.flat().every((label) => [...label].length === 1) ? "" : ",";
    // Half a surrogate pair cannot be encoded.
    const encoded = (text) => encodeURIComponent(text.toWellFormed?.() ?? text);
    const fields = {
      n,
      queens: puzzle.squares("queens").join("+") || null,
      blocks: puzzle.squares("blocks").join("+") || null,
      rules: [puzzle.OWN, regions ? "regions" : "queens"].includes(rules) ? null : rules,
      stars: stars === 1 ? null : stars,
      pieces,
      regions: regions && grid.map((labels) => labels.map(encoded).join(comma)).join(";"),
      tab: tab === "puzzle" ? null : tab,
      toml: rules === puzzle.OWN ? encoded(toml) : null,
    };
    return `#${Object.entries(fields).filter(([, value]) => value !== null).map((field) => field.join("=")).join("&")}`;
  },

  /**
   * Rules with a mistake, and regions that are half painted, are work in progress, and so are taken as they are.
   * @param {URLSearchParams} address @param {string[]} builtIn @param {Ask} ask @returns {Promise<State>}
   */
  async read(address, builtIn, ask) {
    const { toml } = puzzle.state;
    if (!Object.keys(puzzle.FIRST).some((name) => address.has(name))) return { ...puzzle.FIRST, toml };
    const refuse = (message) => {
      throw { kind: "input", message };
    };
    const number = (name, least) => {
      const text = address.get(name);
      return text === null ? null : /^\d{1,4}$/.test(text) && Number(text) >= least ? Number(text) : refuse(`'${text}' is no number of ${name}.`);
    };
    const rows = address.get("regions")?.split(";");
    const regions = rows?.map((row) => (row.includes(",") || rows.length === 1 ? row.split(",") : [...row])) ?? null;
    const squares = (kind) => address.getAll(kind).flatMap((list) => list.split(/[\s;]+/)).filter(Boolean);
    const problem = { n: address.get("n") ?? `${regions?.length ?? 8}`, queens: squares("queens"), blocks: squares("blocks") };
    const { n, queens, blocks } = (await ask({ task: "problem", problems: [problem] }, "Reading the address")).fields;
    if (regions && [regions, ...regions].some((list) => list.length !== n || list.includes(""))) refuse(`Its regions are not ${n} rows of ${n} labels, with ; between the rows.`);
    if (address.has("toml") && address.has("rules")) refuse("It has both rules and toml; leave one out.");
    const name = address.get("rules")?.toLowerCase() ?? (regions ? "regions" : "queens");
    if (!builtIn.includes(name)) refuse(`There are no rules '${name}'; choose from ${builtIn.join(", ")}.`);
    return { n, queens, blocks, rules: address.has("toml") ? puzzle.OWN : name, toml: address.get("toml") ?? toml, stars: number("stars", 1) ?? 1, pieces: number("pieces", 0), regions };
  },
};
