# Runs inside the container. Each `say` is one fact that test_systemd.py checks.
say() { echo "$1=$2"; }
unit() { systemctl --user show --value --property="$1" granited.service; }
wait_until() { until eval "$1"; do sleep 0.1; done; }
is_active() { [ "$(unit ActiveState)" = active ]; }
trap 'journalctl --no-pager -n 40' EXIT

folder='/opt/100% of $my apps'
mkdir -p "$folder"
ln -s "$(cat /granited-path)" "$folder/granited"
PATH="$folder:$PATH"

pipewire & wait_until 'pw-cli info 0 >/dev/null 2>&1'
wireplumber &
pipewire-pulse & wait_until 'pactl get-default-sink 2>/dev/null | grep -q auto_null'
pactl load-module module-null-sink sink_name=mic_in channel_map=mono
pactl load-module module-remap-source master=mic_in.monitor source_name=mic channel_map=mono
pactl set-default-source mic

granited setup
say after_setup "$(unit ActiveState) $(unit UnitFileState)"
say status_text "$(unit StatusText)"
say socket_mode "$(stat -c %a "$XDG_RUNTIME_DIR/granited/control.sock")"
granited start
paplay --latency-msec=100 --device=mic_in /speech.wav
say dictated "$(granited stop)"
say doctor "$(granited doctor | grep ' units ')"

pid=$(unit MainPID)
systemctl --user reload granited
cp ~/.config/granited/config.toml /good.toml
echo '[modle]' > ~/.config/granited/config.toml
systemctl --user reload granited || say bad_reload refused
say survives_reloads "$(test "$(unit MainPID)" = "$pid" && echo yes)"
cp /good.toml ~/.config/granited/config.toml

# In a container, systemd may not learn that a cgroup is empty, and sit out the stop timeout.
hurry="$XDG_RUNTIME_DIR/systemd/user/granited.service.d"
mkdir -p "$hurry"
printf '[Service]\nTimeoutStopSec=1\n' > "$hurry/hurry.conf"
printf '[Service]\nWatchdogSec=3\n' > "$hurry/watchdog.conf"
systemctl --user daemon-reload
kill -KILL "$pid"
wait_until '[ "$(unit MainPID)" != "$pid" ] && is_active'
say after_crash "$(unit ActiveState)"
rm "$hurry/watchdog.conf"
systemctl --user daemon-reload
pid=$(unit MainPID)
kill -STOP "$pid"
wait_until '[ "$(unit MainPID)" != "$pid" ] && is_active'
say after_hang "$(journalctl --no-pager | grep -o 'Watchdog timeout' | sort -u)"
rm -r "$hurry"
systemctl --user daemon-reload

systemctl --user stop granited
say stop_result "$(unit Result)"
granited status
wait_until is_active
say by_socket "$(granited status | sed -n 's/^state *//p')"

systemctl --user stop granited
busctl --user get-property org.granited.Dictation1 /org/granited/Dictation1 \
    org.granited.Dictation1 State
wait_until is_active
say by_dbus "$(unit ActiveState)"

systemctl --user stop granited
systemctl --user start desktop.target
wait_until is_active
say with_desktop "$(unit ActiveState)"
systemctl --user stop desktop.target
wait_until '[ "$(unit ActiveState)" = inactive ]'
say without_desktop "$(unit ActiveState)"

granited setup --remove
say after_remove "$(unit LoadState)"
say left "$(find ~/.config ~/.local/share "$XDG_RUNTIME_DIR" ! -type d \
    \( -name '*granited*' -o -name config.toml -o -name control.sock \))"
trap - EXIT
