export const count = (number) => number.toLocaleString("en");

const rounded = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** Collects each figure's rounds, and shows their medians. */
export class Report {
  #figures = new Map();

  /** `figures` are by unit. Their ratios are to those of the same unit in the row `against`. */
  note(row, figures, against) {
    for (const [unit, value] of Object.entries(figures)) {
      const key = `${row}\n${unit}`;
      if (!this.#figures.has(key)) this.#figures.set(key, { row, unit, against, rounds: [] });
      this.#figures.get(key).rounds.push(value);
    }
  }

  table() {
    const lines = [["Measure", "Median", "", "Range", "Ratio"]];
    let previous;
    for (const { row, unit, against, rounds } of this.#figures.values()) {
      const median = quantile(rounds, 0.5);
      const base = against === row ? undefined : this.#figures.get(`${against}\n${unit}`);
      const ratio = base && median / quantile(base.rounds, 0.5);
      lines.push([
        row === previous ? "" : row,
        rounded(median),
        unit,
        `${rounded(Math.min(...rounds))} to ${rounded(Math.max(...rounds))}`,
        Number.isFinite(ratio) ? `${ratio.toFixed(2)} of "${against}"` : "",
      ]);
      previous = row;
    }
    const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
    const padded = (cell, column) => (column === 1 ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
    return lines.map((line) => line.map(padded).join("  ").trimEnd()).join("\n");
  }
}
