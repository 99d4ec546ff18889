package hazards

import "github.com/sinter-go/sinter/par"

type field struct{ cells []int }

func (f *field) put(i, v int) { f.cells[i] += v }

func addAt(x []int, i, v int) { x[i] += v }

// hiddenWrites never shows a store in a loop's own text.
//
//sinter:compile
func hiddenWrites(a, b, c []int, f *field) {
	n := len(a) - 1
	for i := range par.N(n) {
		addAt(a, i, i)
	}
	for i := range par.N(n) {
		f.put(i, a[i+1])
	}
	for i := range par.N(n) {
		p := &a[i]
		if f.cells[i+1]%2 == 0 {
			p = &b[i]
		}
		*p += 7
	}
	for i := range par.N(n) {
		copy(c[1:][i:i+1], b[i+1:])
	}
	for i := range par.N(n) {
		a[i] += c[i]
	}
}

func gatherInto(out, x, at []int, scale *int) {
	for i := range par.N(len(out)) {
		out[i] += *scale * x[at[i]]
	}
}

func (f *field) setLast(v int) {
	if tail := f.cells[len(f.cells)/2:]; len(tail) > 0 {
		tail[len(tail)-1] = v
	}
}

func double(p *int) { *p *= 2 }

// hiddenWritesBetweenSteps changes what looks fixed for the whole time loop: a scalar, and indices that could be checked ahead of it.
//
//sinter:compile
func hiddenWritesBetweenSteps(out, x, at []int, index int) {
	scale, indices := 1, field{at}
	for step := range 3 {
		gatherInto(out, x, at, &scale)
		if double(&scale); step == 1 {
			indices.setLast(index)
		}
	}
}

// hiddenWritesByAlias does so through another argument, which the caller may point at the same memory.
//
//sinter:compile
func hiddenWritesByAlias(out, x, at, other []int, scale *int, index int) {
	for range 3 {
		gatherInto(out, x, at, scale)
		other[0] = index
	}
}
