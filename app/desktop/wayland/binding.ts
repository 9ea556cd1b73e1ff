const SWAY = `# In ~/.config/sway/config
bindsym --to-code Ctrl+Alt+v exec claude-utils show
bindsym --to-code Ctrl+Alt+p exec claude-utils paste-path`;

const HYPRLAND = `-- In ~/.config/hypr/hyprland.lua
hl.bind("CTRL + ALT + V", hl.dsp.exec_cmd("claude-utils show"))
hl.bind("CTRL + ALT + P", hl.dsp.exec_cmd("claude-utils paste-path"))
# Or, with the older ~/.config/hypr/hyprland.conf
bind = CTRL ALT, V, exec, claude-utils show
bind = CTRL ALT, P, exec, claude-utils paste-path`;

/** The lines that bind our shortcuts in a compositor where programs can't register shortcuts themselves. */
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
