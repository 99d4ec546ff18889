package residency

import "github.com/sinter-go/sinter/par"

// alternate takes each of its hundred terms as an argument of its kernel.
//
//sinter:compile
func alternate(x []float64, a, b, c, d, e twentyTerms) {
	for i := range par.N(len(x)) {
		x[i] = a.at(b.at(c.at(d.at(e.at(x[i])))))
	}
}

type twentyTerms struct{ a, b, c, d fiveTerms }

type fiveTerms struct{ a, b, c, d, e float64 }

func (c twentyTerms) at(x float64) float64 { return c.a.at(c.b.at(c.c.at(c.d.at(x)))) }

func (q fiveTerms) at(x float64) float64 { return q.a - (q.b - (q.c - (q.d - (q.e - x)))) }

// addTriangles learns the size of each array from the data, after it has begun to change its arguments.
//
//sinter:compile
func addTriangles(x []int, sizes []int32) (sum int) {
	sum = 7
	for i := range par.N(len(x)) {
		x[i] *= 2
		running := make([]int, sizes[i]+1)
		for k := 1; k < len(running); k++ {
			running[k] = running[k-1] + k
		}
		x[i] += running[len(running)-1]
		sum += x[i]
	}
	return sum
}
