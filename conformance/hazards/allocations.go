package hazards

import "github.com/sinter-go/sinter/par"

type bucket struct {
	slots [3]int16
}

// freshInEachIteration reads every element of each allocation, and leaves one of them dirty.
//
//sinter:compile
func freshInEachIteration(out []int, k []uint8, width int) {
	for i := range par.N(len(out)) {
		var fixed [8]int
		var nested [2]bucket
		constant, uniform, own, single := make([]int8, 8), make([]int, width), make([]int32, 1+k[i]%6), new(int)
		pick := int(k[i])
		fixed[pick%8] += i + 1
		nested[pick%2].slots[pick%3]++
		constant[pick%8]++
		uniform[pick%width] += 3
		own[pick%len(own)] += 5
		*single += pick
		sum := *single
		for j := range 8 {
			sum = 3*sum + fixed[j] + int(constant[j]) + uniform[j%width] + int(own[j%len(own)]) + int(nested[j%2].slots[j%3])
		}
		for round := range pick % 4 {
			var inner [8]int
			var scalar int
			made := make([]int, 4)
			if round != 1 {
				scalar = pick
			}
			inner[(pick+round)%8]++
			made[(pick+round)%4]++
			sum = 3*sum + inner[pick%8] + made[pick%4] + scalar
		}
		out[i] = sum
	}
}

// freshInEachStep fills a different part of its arrays in each step. Their mirrored use keeps them in memory.
//
//sinter:compile
func freshInEachStep(out []int) {
	n := len(out)
	for step := range 3 {
		var fixed [8]int
		made := make([]int, n)
		for i := range par.N(n) {
			if i%3 == step {
				made[i] = i + 1
				fixed[i%8]++
			}
		}
		for i := range par.N(n) {
			out[i] = 3*out[i] + made[n-1-i] + fixed[i%8]
		}
	}
}
