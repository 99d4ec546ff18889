// Package endurance tests the runtime over long use: cancellation, leaks, idleness, closing and sharing.
//
// The tests count things and need Linux. The benchmarks report the times and sizes:
//
//	go test -run '^$' -bench . -benchtime 1x ./conformance/endurance
package endurance
