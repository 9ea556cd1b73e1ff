// People write digits and signs for a word's letters, as in `H4rb0ur`.
const LOOK_ALIKES: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', '@': 'a', $: 's' };

/** The letters that a value starts with, as they are meant. */
export const leadingWordOf = (value: string): string =>
  (/^[a-z][a-z013457@$]{0,11}/i.exec(value)?.[0] ?? '').replace(/[^a-z]/gi, (sign) => LOOK_ALIKES[sign] ?? sign);
