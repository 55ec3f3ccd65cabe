export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];

export const median = (values: number[]): number => quantile(values, 0.5);

export const shareOf = <T>(items: T[], test: (item: T, at: number) => boolean): number =>
  items.filter(test).length / items.length;

export function leastBy<T>(items: T[], cost: (item: T) => number): T | undefined {
  let [best, least]: [T | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const item of items) {
    const value = cost(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}

/** Cuts a list before each item for which `starts` holds. */
export function splitWhere<T>(items: T[], starts: (item: T, group: T[]) => boolean): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !starts(item, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
