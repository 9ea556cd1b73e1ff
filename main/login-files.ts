// The files that start a command at login on Linux and macOS.

/** Quoted for `Exec`, then escaped again as every string in a desktop entry is. */
const execArgument = (argument: string) =>
  `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');

export const autostartEntry = (command: string[], icon: string): string => `[Desktop Entry]
Type=Application
Name=claude-utils
Comment=Clipboard history and paste bridge
Exec=${command.map(execArgument).join(' ')}
Icon=${icon}
Terminal=false
`;

const plistString = (text: string) => `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`;

export const launchAgent = (command: string[], label: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(label)}
  <key>ProgramArguments</key><array>${command.map(plistString).join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`;
