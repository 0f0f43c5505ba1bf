import { fromBase64 } from "./bytes";
import type { Frames } from "./frames";
import { Series } from "./series";
import type { MapsData, SceneData, Summary, TableData, TablesData } from "./types";

export interface Impact {
  touch: number;
  release: number;
  a: string;
  b: string;
  approach: number;
  separation: number;
}

/** A walker who left through an outlet. */
export interface Departure {
  name: string;
  time: number;
  outlet: string;
}

type Columns = Record<string, Float32Array | Float64Array>;

export function decode(table: TableData): Columns {
  return Object.fromEntries(
    Object.entries(table.columns).map(([name, { bits, data }]) => [
      name,
      bits === 32 ? new Float32Array(fromBase64(data)) : new Float64Array(fromBase64(data)),
    ]),
  );
}

/** All that is known of a run. A live one grows. */
export class Run {
  readonly impacts: Impact[] = [];
  /** In the order of time. Only a run that has ended tells of them. */
  readonly departures: Departure[] = [];
  private readonly tables = new Map<string, Map<string, Series>>();

  constructor(
    public scene: SceneData,
    public summary: Summary | undefined,
    readonly frames: Frames,
    readonly maps?: MapsData,
  ) {}

  get start(): number {
    return this.totals.t[0] ?? 0;
  }

  get end(): number {
    return this.totals.t.at(-1) ?? 0;
  }

  get totals(): Series {
    return this.series("totals", "");
  }

  /** The most grains and bodies that there were at one time. */
  get mostSpheres(): number {
    return this.totals.column("spheres").reduce((most, count) => Math.max(most, count), 0);
  }

  series(table: string, name: string): Series {
    const byName = this.tables.get(table) ?? new Map<string, Series>();
    const series = byName.get(name) ?? new Series();
    this.tables.set(table, byName.set(name, series));
    return series;
  }

  add(tables: TablesData): void {
    // Each batch numbers its impacts from 1.
    const before = this.impacts.length;
    for (const [table, data] of Object.entries(tables)) {
      if (table === "impacts") this.addImpacts(decode(data), data.texts);
      else if (table === "people") this.addDepartures(decode(data), data.texts);
      else this.addRows(table, decode(data), data.texts, before);
    }
  }

  /** Keeps a run that never ends within bounds. */
  thin(mostRows: number): void {
    for (const byName of this.tables.values()) {
      for (const series of byName.values()) {
        if (series.t.length > mostRows) series.halve();
      }
    }
  }

  private addRows(
    table: string,
    { name, impact, ...columns }: Columns,
    texts: string[],
    before: number,
  ): void {
    const entries = Object.entries(columns);
    for (let row = 0; row < columns.t.length; row++) {
      const series = this.series(table, name ? texts[name[row]] : impact ? String(before + impact[row]) : "");
      // A live run that is changed while it stands tells of one time twice.
      const index = series.t.length - (series.t.at(-1) === columns.t[row] ? 1 : 0);
      for (const [column, values] of entries) series.column(column)[index] = values[row];
    }
  }

  private addDepartures({ name, left, outlet }: Columns, texts: string[]): void {
    left.forEach((time, row) => {
      if (!Number.isNaN(time))
        this.departures.push({ name: texts[name[row]], time, outlet: texts[outlet[row]] });
    });
    this.departures.sort((a, b) => a.time - b.time);
  }

  private addImpacts(columns: Columns, texts: string[]): void {
    columns.t_touch.forEach((touch, row) => {
      this.impacts.push({
        touch,
        release: columns.t_release[row],
        a: texts[columns.a[row]],
        b: texts[columns.b[row]],
        approach: columns.approach_speed[row],
        separation: columns.separation_speed[row],
      });
    });
  }
}

/** A body's or a spring's time in one of the summary's maps, whose keys are the user's own words. */
export function timeOf(times: Record<string, number | null> | undefined, name: string): number | null {
  return times && Object.hasOwn(times, name) ? times[name] : null;
}
