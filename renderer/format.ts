export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export function byteSize(bytes: number): string {
  if (bytes < 1024) return counted(bytes, 'byte');
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${'KMG'[power - 1]}B`;
}

export function dayAndTime(at: number, now: number): string {
  const date = new Date(at);
  const time = date.toLocaleTimeString(undefined, { timeStyle: 'short' });
  const daysAgo = Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(at).setHours(0, 0, 0, 0)) / 86_400_000);
  return `${['Today', 'Yesterday'][daysAgo] ?? date.toLocaleDateString(undefined, { dateStyle: 'medium' })}, ${time}`;
}

export const messageOf = (error: unknown): string => (error as Error).message;
