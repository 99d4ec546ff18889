package spread

import (
	"hash/crc32"
	"hash/fnv"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// This file sums up what a rank is about to do, for the ranks to compare.

func mix(digest, word uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	digest = (digest ^ word) * odd
	return digest ^ digest>>29 + 1
}

func digestOf(text []byte) uint64 {
	h := fnv.New64a()
	h.Write(text)
	return h.Sum64()
}

// digestOfKernel goes by its text, since its address may differ between ranks.
func (g *Group) digestOfKernel(k *launch.Kernel) uint64 {
	digest, known := g.kernelDigests[k]
	if !known {
		digest = digestOf([]byte(k.GPU.Threads.Source))
		g.kernelDigests[k] = digest
	}
	return digest
}

// digestOfCall tells apart the calls of one function on two devices too.
func (c *Call) digestOfCall() uint64 {
	return mix(mix(mix(digestOf([]byte(c.name)), uint64(c.opened)), c.executed), map[bool]uint64{true: 1}[c.varied])
}

func (c *Call) digestJob(j *job) {
	c.digest = mix(mix(c.digest, c.digestOfKernel(j.Kernel)), digestOf([]byte(j.description)))
	for i, bits := range j.Scalars {
		if i >= len(j.Pending) || j.Pending[i] == nil {
			c.digest = mix(c.digest, bits)
		}
	}
}

// samples is how many elements of an array stand for all, unless the call may be another than the other ranks'.
const samples = 32

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// digestContents takes in the numbers that the host has put in an array since it was last compared.
func (c *Call) digestContents(a *array) {
	var fresh []span
	a.inOrder(spans{a.extent}, func(s segment) {
		c.directory.update(s.span, func(r run) state {
			if r.source == fromHost && !r.compared {
				fresh, r.compared = append(fresh, r.span), true
			}
			return r.state
		})
	})
	if len(fresh) == 0 {
		return
	}
	places, size := spans{a.extent}, max(int64(a.shape.LeafSize()), 1)
	if count := a.extent.size() / size; count > samples && !c.doubtful {
		places = nil
		for i := range int64(samples) {
			at := a.extent.lo + (count-1)/(samples-1)*i*size
			places = append(places, span{at, at + size})
		}
	}
	sum, unseen := uint32(0), normal(fresh)
	a.inOrder(places, func(s segment) {
		for i := unseen.endingAfter(s.lo); i < len(unseen) && unseen[i].lo < s.hi; i++ {
			a.eachNumbers(segment{s.within(unseen[i]), s.shift}, func(numbers span) { sum = crc32.Update(sum, castagnoli, numbers.bytes()) })
		}
	})
	c.digest = mix(c.digest, uint64(sum))
}

// digestOfRuns does not depend on where runs happen to be cut.
func (c *Call) digestOfRuns(runs []run) (digest uint64) {
	if c.world == nil {
		return 0
	}
	runs = slices.Clone(runs)
	slices.SortFunc(runs, byName)
	for i, r := range runs {
		if i == 0 || runs[i-1].origin != r.origin || runs[i-1].places().hi != r.places().lo {
			digest = mix(mix(digest, r.origin.stamp), uint64(r.places().lo))
		}
		if i == len(runs)-1 || runs[i+1].origin != r.origin || runs[i+1].places().lo != r.places().hi {
			digest = mix(digest, uint64(r.places().hi))
		}
	}
	return digest
}
