/** Text copied out of an agent's screen, without its padding. */
export const cleanText = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
