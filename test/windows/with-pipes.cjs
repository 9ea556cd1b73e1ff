// `node.exe with-pipes.cjs PROGRAM ARGS…` gives a program the Windows pipes that WSL would. PowerShell needs them.
const [program, ...args] = process.argv.slice(2);
const child = process.getBuiltinModule('node:child_process').spawn(program, args, { windowsHide: true });
process.stdin.pipe(child.stdin).on('error', () => {});
child.stdout.pipe(process.stdout);
child.stderr.pipe(process.stderr);
child.on('close', (code) => process.exit(code));
