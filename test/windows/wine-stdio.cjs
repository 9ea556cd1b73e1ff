// Preloaded into node.exe. Wine hands it Unix pipes, on which Node's standard streams fail while plain fs calls work.
const { createReadStream, writeSync } = process.getBuiltinModule('node:fs');
const { isMainThread } = process.getBuiltinModule('node:worker_threads');
const { Writable } = process.getBuiltinModule('node:stream');

const writerTo = (fd) =>
  new Writable({
    write(chunk, _encoding, done) {
      for (let rest = chunk; rest.length > 0;) rest = rest.subarray(writeSync(fd, rest));
      done();
    },
  });
let stdin;
if (isMainThread) {
  Object.defineProperties(process, {
    stdin: { get: () => (stdin ??= createReadStream(null, { fd: 0 })) },
    stdout: { value: writerTo(1) },
    stderr: { value: writerTo(2) },
  });
}
