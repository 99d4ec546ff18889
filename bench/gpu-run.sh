#!/usr/bin/env bash
# Runs the bundle's tests on cuda, and then its benchmark. Arguments go to the benchmark.
set -uo pipefail
cd "$(dirname "$0")"

# The programs travel compressed, which keeps the folder small enough to copy as it is.
[ -x sinter ] || gunzip ./*.gz || exit

./sinter devices
./sinter devices | grep -Eq '^cuda +present' || exit

# The test programs run side by side, since most of their time goes to compiling kernels.
export SINTER_TEST_DEVICES=cuda
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
declare -A jobs
for test in *.test; do
	only=.
	[ "$test" = cuda.test ] && only=OnHardware
	"./$test" -test.timeout 3m -test.run "$only" >"$logs/$test" 2>&1 &
	jobs[$test]=$!
done

status=0
for test in *.test; do
	if wait "${jobs[$test]}"; then
		echo "ok    $test"
	else
		echo "FAIL  $test"
		head -n 60 "$logs/$test"
		status=1
	fi
done

timeout 300 ./bench -device cuda "$@" || status=1
timeout 100 ./bench -device cuda -only sinter,cuda-dynamic -workloads bfs,sssp,bezier,chains -rounds 3 || status=1
echo "finished in $SECONDS s"
exit $status
