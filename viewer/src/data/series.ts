/** The last index whose value is at most `value`, or -1. */
export function indexAt(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The rows of a table that belong to one body, surface, outlet or impact. */
export class Series {
  private readonly columns = new Map<string, number[]>();

  get t(): number[] {
    return this.column("t");
  }

  /** Of the columns that have values. */
  get names(): string[] {
    return [...this.columns].flatMap(([name, values]) => (values.length > 0 ? [name] : []));
  }

  column(name: string): number[] {
    let values = this.columns.get(name);
    if (!values) {
      values = [];
      this.columns.set(name, values);
    }
    return values;
  }

  /** The lengths of the vectors whose columns are `prefix` and x, y and z. */
  lengths(prefix: string): number[] {
    const [x, y, z] = [..."xyz"].map((axis) => this.column(prefix + axis));
    return x.map((_, i) => Math.hypot(x[i], y[i], z[i]));
  }

  /** Drops every other row, but neither the first nor the last. */
  halve(): void {
    for (const [name, values] of this.columns) {
      this.columns.set(
        name,
        values.filter((_, i) => i % 2 === 0 || i === values.length - 1),
      );
    }
  }
}
