# shellcheck shell=bash
# Sourced by the benchmarks that run a real server: starts one, reads it, and cleans up.

scratch=$(mktemp -d)
server_pid=
bots_pid=

clean_up() {
  for pid in $bots_pid $server_pid; do
    { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || continue
  done
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

# Sets server_core and bots_core.
choose_cores() {
  # shellcheck disable=SC2034  # The caller reads them.
  read -r server_core bots_core _ < <(
    awk -F '[\t,]' '/^Cpus_allowed_list/ {
      for (i = 2; i <= NF; i++) { n = split($i, ends, "-"); for (c = ends[1]; c <= ends[n]; c++) printf "%d ", c }
      print "" }' /proc/self/status
  )
  if [[ -z $bots_core ]]; then
    echo "this benchmark needs two cores" >&2
    exit 1
  fi
}

# start_server COMMAND...: runs it on free loopback ports, and sets server_pid, port and admin_port.
start_server() {
  : >"$scratch/server.log" # Or it could be read before the background job has made it.
  "$@" --bind "${bind_address:-127.0.0.1}" --port 0 --admin-port 0 --threads 1 2>"$scratch/server.log" &
  server_pid=$!
  for _ in $(seq 300); do
    port=$(sed -n 's/.*listening on [0-9.]*:\([0-9]*\).*/\1/p' "$scratch/server.log")
    admin_port=$(sed -n 's/.*admin HTTP on port \([0-9]*\).*/\1/p' "$scratch/server.log")
    [[ -n $port && -n $admin_port ]] && return
    kill -0 "$server_pid" 2>/dev/null || break
    sleep 0.1
  done
  echo "the server did not start:" >&2
  cat "$scratch/server.log" >&2
  exit 1
}

# shellcheck disable=SC2120  # Most callers give no argument.
# scrape [PATH]: prints the server's metrics, or another page. It asks through bash itself, so that no curl is needed.
scrape() {
  local connection
  exec {connection}<>"/dev/tcp/127.0.0.1/$admin_port"
  printf 'GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' "${1:-/metrics}" >&"$connection"
  cat <&"$connection"
  exec {connection}>&-
}

# metric NAME: sums the series of one metric in the scrape on standard input.
metric() {
  awk -v name="$1" '$1 == name || index($1, name "{") == 1 { sum += $NF } END { printf "%.3f\n", sum }'
}

# cpu_nanoseconds PID: of all its threads.
cpu_nanoseconds() {
  awk '{ sum += $1 } END { printf "%.0f", sum }' "/proc/$1"/task/*/schedstat
}

# The time, the CPU time of all the server's threads, and the bytes that it has sent.
reading() {
  echo "$(date +%s.%N)" "$(cpu_nanoseconds "$server_pid")" \
    "$(scrape | metric homing_sent_bytes_total)"
}

# watch_swarm SERVER_BIN BOTS_BIN SPECTATORS SECONDS [WORKLOAD]: measures the server in steady state,
# and sets cpu_ms_per_s and bytes_per_client_per_s.
watch_swarm() {
  start_server "$1/homing-server" --config "$(dirname "${BASH_SOURCE[0]}")/../workloads/${5:-swarm}.toml"
  "$2/homing-bots" --spectate --bots "$3" --server "127.0.0.1:$port" --duration $(($4 + 30)) \
    >"$scratch/bots.log" 2>&1 &
  bots_pid=$!

  # A lifetime and a little more, so that launches and ends are in balance.
  sleep 13
  local first last
  first=$(reading)
  sleep "$4"
  last=$(reading)
  if [[ $(scrape | metric homing_clients) != "$3.000" ]]; then
    echo "not every spectator was connected:" >&2
    cat "$scratch/bots.log" >&2
    exit 1
  fi
  # shellcheck disable=SC2034  # The caller reads them.
  read -r cpu_ms_per_s bytes_per_client_per_s < <(awk -v clients="$3" \
    '{ print ($5 - $2) / 1e6 / ($4 - $1), ($6 - $3) / clients / ($4 - $1) }' <<<"$first $last")
}

# status_kb PID FIELD: such as VmRSS.
status_kb() {
  awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status"
}

# reported GROUP KEY: a figure of the bots' JSON report, which has one key a line.
reported() {
  awk -F '[ ":,]+' -v group="$1" -v key="${2:-}" '
    /^  "/ { inside = $2 == group; if (inside && key == "") print $3 }
    /^    "/ && inside && $2 == key { print $3 }' "$scratch/report.json"
}
