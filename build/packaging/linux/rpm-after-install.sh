#!/bin/sh
ln -sf /opt/claude-utils/resources/bin/claude-utils /usr/bin/claude-utils
chmod 4755 /opt/claude-utils/chrome-sandbox
