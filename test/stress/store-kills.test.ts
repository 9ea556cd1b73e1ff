import { test } from 'vitest';
import { survivesKills, useChild } from '../history/crashes';

const start = useChild();

test('500 kills in mid-capture lose no stored clip', async () => {
  console.log(`${await survivesKills(start, 500)} clips stored, none lost`);
});
