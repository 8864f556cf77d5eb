// Writes the puzzle as the end of an address, and reads it back. Links of every release must keep their meaning.
/* global puzzle */
/* exported link */

const link = {
  /** The player's pieces are left out, so that a link never gives a solution away. @param {string} tab */
  write(tab, state = puzzle.state) {
    const { rules, own, stars, pieces, regions, title, instructions } = state;
    const grid = puzzle.grid(state);
    const comma = grid.flat().every((label) => [...label].length === 1) ? "" : ",";
    // Half of a surrogate pair cannot be encoded.
    const encoded = (text) => encodeURIComponent(text.toWellFormed?.() ?? text);
    const squares = (list) => puzzle.squares(list, state).join("+") || null;
    const isOwn = Object.hasOwn(own, rules);
    const fields = {
      n: puzzle.size(state),
      queens: squares("queens"),
      blocks: squares("blocks"),
      walls: squares("walls"),
      rules: isOwn || rules === (regions ? "regions" : "queens") ? null : rules,
      stars: stars === 1 ? null : stars,
      pieces: encoded(pieces) || null,
      regions: regions && grid.map((labels) => labels.map(encoded).join(comma)).join(";"),
      title: encoded(title) || null,
      instructions: encoded(instructions) || null,
      tab: tab === "puzzle" ? null : tab,
      toml: isOwn ? encoded(own[rules]) : null,
    };
    return `#${Object.entries(fields).filter(([, value]) => value !== null).map((field) => field.join("=")).join("&")}`;
  },

  /**
   * Returns the state that the address stands for. It keeps the rules that the user has typed. Rules with a
   * mistake and half-painted regions are work in progress, so they are accepted.
   * @param {URLSearchParams} address @param {string[]} builtIn @param {Ask} ask @returns {Promise<State>}
   */
  async read(address, builtIn, ask) {
    const start = { ...puzzle.FIRST, own: puzzle.state.own };
    if (![...Object.keys(puzzle.FIRST), "toml"].some((name) => address.has(name))) return start;
    const refuse = (message) => {
      throw { kind: "input", message };
    };
    const rows = address.get("regions")?.split(";");
    const regions = rows?.map((row) => (row.includes(",") || rows.length === 1 ? row.split(",") : [...row])) ?? null;
    const squares = (list) => address.getAll(list).flatMap((text) => text.split(/[\s;]+/)).filter(Boolean);
    const problem = { n: address.get("n") ?? `${regions?.length ?? 8}`, queens: squares("queens"), blocks: squares("blocks"), walls: squares("walls") };
    const { n, width, queens, blocks, walls } = (await ask({ task: "problem", problems: [problem] }, "Reading the address")).fields;
    if (regions && [regions, ...regions].some((list) => list.length !== n || list.includes(""))) refuse(`Its regions must be ${n} rows of ${n} labels, with a semicolon between the rows.`);

    const stars = address.get("stars") ?? "1";
    if (!/^\d{1,4}$/.test(stars) || Number(stars) === 0) refuse(`'${stars}' is not a number of stars. Write a whole number from 1 on.`);
    if (address.has("toml") && address.has("rules")) refuse("It has both rules and toml. Leave one of them out.");
    const name = address.get("rules")?.toLowerCase() ?? (regions ? "regions" : "queens");
    if (!builtIn.includes(name)) refuse(`There are no rules named '${name}'. Choose from ${builtIn.join(", ")}.`);
    const known = Object.keys(start.own).find((own) => start.own[own] === address.get("toml"));
    const rules = address.has("toml") && !known ? puzzle.withNewRules(address.get("toml")) : { rules: known ?? name };
    const [pieces, title, instructions] = ["pieces", "title", "instructions"].map((field) => address.get(field) ?? "");
    return { ...start, n, width, queens, blocks, walls, regions, ...rules, stars: Number(stars), pieces, title, instructions };
  },
};
