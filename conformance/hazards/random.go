package hazards

import "github.com/sinter-go/sinter/par"

// draws takes a different count of numbers from each stream, and carries the streams from one launch to the next.
//
//sinter:compile
func draws(out [][2]uint64, seed uint64) {
	streams := make([]par.Rand, len(out))
	for step := range 2 {
		for i := range par.N(len(out)) {
			r := &streams[i]
			if step == 0 {
				*r = par.NewRand(seed, uint64(i))
			}
			for r.Float64() < 0.6 {
				if i%3 == 0 {
					r.IntN(i + 1)
				}
			}
			out[i][step] = r.Uint64()
		}
	}
}
