// Counts pieces in the groups that the core gives. No script knows how a piece moves.
/* exported Groups */

/** @typedef {{name: string, words: string, line: number, relation: string, full: string, citation: string, room: number, groups: number[][]}} Rule A member of a group is a square's position, row by row from 0. */

class Groups {
  /** @param {number} n @param {number} width @param {Rule[]} rules */
  constructor(n, width, rules) {
    const all = rules.flatMap((rule) => rule.groups.map((members) => ({ rule, members }))).map((group, order) => ({ ...group, order }));
    this.width = width;
    this.closed = all.filter(({ rule }) => rule.room === 0);
    this.through = Array.from({ length: n * width }, () => []);
    all.forEach((group) => group.members.forEach((member) => this.through[member].push(group)));
  }

  /** Each group that has some of the pieces, together with those pieces. @param {Square[]} pieces */
  holding(pieces) {
    const held = new Map(this.closed.map((group) => [group, []]));
    for (const piece of pieces) {
      for (const group of this.through[(piece[0] - 1) * this.width + piece[1] - 1]) held.set(group, [...(held.get(group) ?? []), piece]);
    }
    return [...held].sort(([a], [b]) => a.order - b.order);
  }

  /** The squares of the full groups, each with the first reason why it stays empty. @param {Square[]} pieces @param {string} [piece] @returns {[Square, string][]} */
  ruledOut(pieces, piece) {
    const reasons = new Map();
    for (const [{ rule, members }, held] of this.holding(pieces).filter(([{ rule }, held]) => held.length >= rule.room)) {
      const reason = `${rule.room === 1 ? `${rule.relation} the ${piece} on (${held[0]})` : rule.full}${rule.citation}`;
      members.forEach((member) => reasons.has(member) || reasons.set(member, reason));
    }
    return [...reasons].map(([member, reason]) => [[Math.floor(member / this.width) + 1, (member % this.width) + 1], reason]);
  }

  /** The pairs in groups that have room for one. @param {Square[]} pieces @returns {[Square, Square][]} */
  clashes(pieces) {
    const crowds = this.holding(pieces).filter(([{ rule }]) => rule.room === 1);
    return crowds.flatMap(([, held]) => held.flatMap((a, index) => held.slice(0, index).map((b) => [a, b])));
  }
}
