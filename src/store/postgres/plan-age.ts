const FEWEST_ROWS = 250;
const MOST_ROWS = 50_000;
const GROWTH = 0.25;

/**
 * Tells when a connection's plans have to be made anew. For a nearly empty table any index looks as good as another,
 * and PostgreSQL keeps such a plan until it next analyses the table, which can be a minute and 100,000 rows later.
 */
export class PlanAge {
  #rowsBefore = 0;
  #rowsSince = 0;

  noteInserted(rows: number): void {
    this.#rowsSince += rows;
  }

  /** True once for each time that the inserted rows have grown by a quarter. */
  takeIfOutgrown(): boolean {
    if (this.#rowsSince < Math.min(MOST_ROWS, FEWEST_ROWS + GROWTH * this.#rowsBefore)) return false;
    this.#rowsBefore += this.#rowsSince;
    this.#rowsSince = 0;
    return true;
  }
}
