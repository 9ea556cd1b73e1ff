// A helper that does as the file at $SCRIPT says, and logs each start and request to $SCRIPT.log.
const { appendFileSync, readFileSync } = process.getBuiltinModule('node:fs');
const { createInterface } = process.getBuiltinModule('node:readline');

const log = (word) => appendFileSync(`${process.env.SCRIPT}.log`, `${word}\n`);
const FAULTS = {
  hang: () => {},
  crash: () => process.exit(3),
  garbage: () => process.stdout.write('{"jsonrpc":"2.0","res\n'),
  flood: () => process.stdout.write('x'.repeat(3 << 20)),
};

log('start');
process.stdout.write('\ufeffA banner, which is no part of the protocol\r\n');
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  log(method);
  const reply = JSON.parse(readFileSync(process.env.SCRIPT, 'utf8'))[method];
  if (typeof reply === 'string') return FAULTS[reply]();
  const message = { jsonrpc: '2.0', id, ...(reply ?? { error: { code: -32601, message: 'Unknown method' } }) };
  // In two pieces, which may part a character.
  const bytes = Buffer.from(`${JSON.stringify(message)}\r\n`);
  process.stdout.write(bytes.subarray(0, -9), () => process.stdout.write(bytes.subarray(-9)));
});
