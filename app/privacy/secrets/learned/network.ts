// A neural network with one hidden layer. Each feature that it knows has a row of weights, and a value's rows are added up.

export const WIDTH = 16;

/** The log odds of a secret. `hidden` gets the sum of the rows. */
export function oddsOf(rows: Iterable<number>, weights: ArrayLike<number>, hidden = new Float32Array(WIDTH)): number {
  hidden.fill(0);
  for (const row of rows)
    for (let unit = 0; unit < WIDTH; unit++) hidden[unit] = (hidden[unit] ?? 0) + (weights[row * WIDTH + unit] ?? 0);
  return hidden.reduce((sum, input, unit) => sum + Math.max(0, input) * voteOf(unit), 0);
}

/** Half of the units speak for a secret, and half against. */
export const voteOf = (unit: number): number => (unit % 2 ? -1 : 1);
