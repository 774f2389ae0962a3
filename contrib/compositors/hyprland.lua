-- granited: add to ~/.config/hypr/hyprland.lua.
-- Hold to talk, tap to toggle. The flags keep the release when text is typed meanwhile.
-- Use keys without modifiers: Hyprland adds those that you hold to the keys that granited sends.
hl.bind("F9", hl.dsp.exec_cmd([[granited press]]))
hl.bind("F9", hl.dsp.exec_cmd([[granited release]]), { release = true, transparent = true, ignore_mods = true })
hl.bind("F8", hl.dsp.exec_cmd([[granited cancel]]))
