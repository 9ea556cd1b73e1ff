const COMMAND = 'claude-utils show';

const SWAY = `# In ~/.config/sway/config
bindsym --to-code Ctrl+Alt+v exec ${COMMAND}`;

const HYPRLAND = `-- In ~/.config/hypr/hyprland.lua
hl.bind("CTRL + ALT + V", hl.dsp.exec_cmd("${COMMAND}"))
# Or, with the older ~/.config/hypr/hyprland.conf
bind = CTRL ALT, V, exec, ${COMMAND}`;

/** The lines that open the picker from a compositor where programs can't register shortcuts themselves. */
export function compositorBinding(env: NodeJS.ProcessEnv): string | undefined {
  if (!env.WAYLAND_DISPLAY) return undefined;
  // The desktop's name comes first: a socket's variable can be left over from an earlier session.
  const desktops = env.XDG_CURRENT_DESKTOP?.toLowerCase().split(':') ?? [];
  if (desktops.includes('sway')) return SWAY;
  if (desktops.includes('hyprland')) return HYPRLAND;
  if (desktops.includes('gnome') || desktops.includes('kde')) return undefined;
  if (env.HYPRLAND_INSTANCE_SIGNATURE) return HYPRLAND;
  return env.SWAYSOCK ? SWAY : undefined;
}
