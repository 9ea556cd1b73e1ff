#!/bin/sh
# The command line of the installed app on Linux and macOS. It runs on the Node inside Electron.
self=$(command -p readlink -f -- "$0") || exit
resources=${self%/*/*}
electron=${resources%/*}/claude-utils
[ -f "$electron" ] || electron=${resources%/*}/MacOS/claude-utils
ELECTRON_RUN_AS_NODE=1 exec "$electron" "$resources/app.asar/dist/app/cli.cjs" "$@"
