#!/bin/sh
# The argument counts the versions that remain, so it is 1 after an upgrade.
if [ "$1" = 0 ]; then rm -f /usr/bin/claude-utils; fi
