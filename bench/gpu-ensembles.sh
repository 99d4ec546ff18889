#!/usr/bin/env bash
# Times 64 instances of each of the bundle's programs against one. The argument is the device.
set -euo pipefail
cd "$(dirname "$0")"
[ -x sinter ] || gunzip ./*.gz

# Prints the seconds that an ensemble took once its device was open. The last line of its summary has them.
seconds() {
	yes -- "$3" | head -n "$2" | ./sinter ensemble -args - -device "$device" "./$1" 2>&1 >/dev/null | sed -n '$s/.*succeeded; \([0-9.]*\) s .*/\1/p' || true
}

device=${1:-cuda}
while read -r program arguments; do
	seconds "$program" 1 "$arguments" >/dev/null
	one=$(seconds "$program" 1 "$arguments")
	many=$(seconds "$program" 64 "$arguments")
	awk -v p="$program" -v one="${one:?failed}" -v many="${many:?failed}" \
		'BEGIN { printf "%s: one takes %.2f s, and 64 take %.2f s: %.1f times the throughput\n", p, one, many, 64 * one / many }'
done <<'LINES'
xslookup -points 256 -batches 200
multipole -batches 400
relax -side 16 -sweeps 40000 -weight 0.01 -tolerance 0
pagerank -vertices 4000 -iterations 20000 -tolerance 0
LINES
