/** Horizontal runs of pixels in reading order, joined into connected regions by union-find. */
export class Runs {
  count = 0;
  x1: Int32Array = new Int32Array(4096);
  x2: Int32Array = new Int32Array(4096);
  y: Int32Array = new Int32Array(4096);
  private parent: Int32Array = new Int32Array(4096);

  add(x1: number, x2: number, y: number): number {
    if (this.count === this.x1.length) {
      [this.x1, this.x2, this.y, this.parent] = [this.x1, this.x2, this.y, this.parent].map((column) => {
        const longer = new Int32Array(column.length * 2);
        longer.set(column);
        return longer;
      });
    }
    this.x1[this.count] = x1;
    this.x2[this.count] = x2;
    this.y[this.count] = y;
    this.parent[this.count] = this.count;
    return this.count++;
  }

  /** Adds the runs of one row of a byte map, between `x1` and `x2`, whose level reaches `floor`. */
  addAbove(floor: number, levels: Uint8Array, width: number, x1: number, x2: number, y: number): void {
    const row = y * width;
    const end = row + x2;
    for (let at = row + x1; at < end; at++) {
      if (levels[at] < floor) continue;
      const start = at;
      while (at < end && levels[at] >= floor) at++;
      this.add(start - row, at - row, y);
    }
  }

  /** The same for whole rows of a map that is mostly zero, which it crosses eight bytes at a time. */
  addRowsAbove(floor: number, levels: Uint8Array, width: number, rows: Iterable<number>): void {
    const view = new DataView(levels.buffer, levels.byteOffset, levels.length);
    for (const y of rows) this.addSparseRow(floor, levels, view, width, y);
  }

  private addSparseRow(floor: number, levels: Uint8Array, view: DataView, width: number, y: number): void {
    const row = y * width;
    const last = row + width - 8;
    for (let at = row; at < row + width; ) {
      while (at <= last && (view.getInt32(at, true) | view.getInt32(at + 4, true)) === 0) at += 8;
      const start = at;
      while (at <= last && (view.getInt32(at, true) | view.getInt32(at + 4, true)) !== 0) at += 8;
      if (at > last) at = row + width;
      this.addAbove(floor, levels, width, start - row, at - row, y);
    }
  }

  /** A region's root is its first run. */
  root(run: number): number {
    const { parent } = this;
    let at = run;
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  }

  join(a: number, b: number): void {
    const first = this.root(a);
    const second = this.root(b);
    if (first < second) this.parent[second] = first;
    else this.parent[first] = second;
  }

  /** Joins each run to those that it touches in the row above, corners included, where `alike` agrees. */
  connect(alike?: (above: number, below: number) => boolean): void {
    const { x1, x2, y } = this;
    let first = 0;
    for (let run = 0; run < this.count; run++) {
      while (y[first] < y[run] - 1 || (y[first] < y[run] && x2[first] < x1[run])) first++;
      for (let above = first; y[above] < y[run] && x1[above] <= x2[run]; above++) {
        if (!alike || alike(above, run)) this.join(above, run);
      }
    }
  }

  /** For each run, the next run of its region, or 0 after the last. */
  chains(): Int32Array {
    const next = new Int32Array(this.count);
    for (let run = this.count - 1; run > 0; run--) {
      const root = this.root(run);
      if (root === run) continue;
      next[run] = next[root];
      next[root] = run;
    }
    return next;
  }
}
