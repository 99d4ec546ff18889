package conformance

import "github.com/sinter-go/sinter/par"

// These update arrays that they also read, at indices that no simple rule shows to be apart.

//sinter:compile
func butterflies(x []int64) {
	for h := 1; 2*h <= len(x); h *= 2 {
		for t := range par.N(len(x) / (2 * h) * h) {
			i := t/h*2*h + t%h
			a, b := x[i], x[i+h]
			x[i], x[i+h] = a+b, a-b
		}
	}
}

// intoParents shares the elements that it updates, and reads others.
//
//sinter:compile
func intoParents(x []int32) {
	for i := range par.Range(len(x)/2+1, len(x)) {
		x[i/3] += x[i]
	}
}

//sinter:compile
func eliminateEach(all []int, n int) {
	for b := range par.N(len(all) / (n * n)) {
		a := all[b*n*n : (b+1)*n*n]
		for k := range n {
			for i := k + 1; i < n; i++ {
				for j := k + 1; j < n; j++ {
					a[i*n+j] -= a[i*n+k] * a[k*n+j]
				}
			}
		}
	}
}

//sinter:compile
func eliminateInScratch(all []int, n int) {
	for b := range par.N(len(all) / (n * n)) {
		a := make([]int, n*n)
		for i := range par.N(n * n) {
			a[i] = all[b*n*n+i]
		}
		for k := range n {
			for i := range par.Range(k+1, n) {
				f := a[i*n+k]
				for j := k; j < n; j++ {
					a[i*n+j] -= f * a[k*n+j]
				}
			}
		}
		for i := range par.N(n * n) {
			all[b*n*n+i] = a[i]
		}
	}
}

// betweenLaunches has the plain loops and statements that a GPU takes over.
//
//sinter:compile
func betweenLaunches(u, v [][]float64, trace []float64, m int) {
	for step := range trace {
		sum := 0.0
		for i := range par.N(len(u)) {
			for j := range par.Range(1, m) {
				v[i][j] += u[i][j] - u[i][j-1]
				sum += u[i][j]
			}
		}
		for i := 0; i < len(u); i++ {
			v[i][0] = v[i][m-1]
		}
		v[0][m/2] += 1
		trace[step] = v[len(u)-1][0] + sum
		for i := range u {
			copy(u[i], v[i])
		}
		for _, row := range v {
			clear(row)
		}
	}
}

// carriedBetweenLaunches has ones that it must not.
//
//sinter:compile
func carriedBetweenLaunches(u [][]float64, m int) {
	for range 2 {
		for i := range par.N(len(u)) {
			u[i][0]++
		}
		for i := 1; i < len(u); i++ {
			u[i][0] += u[i-1][m-1]
		}
		for i := range u {
			copy(u[i][1:], u[i])
		}
	}
}

// addedToSwapped adds to whichever array a variable holds, and ranks a row by counting, which needs its order.
//
//sinter:compile
func addedToSwapped(a [][]int) {
	for t := range par.N(len(a)) {
		m := len(a[t])
		now, next := make([]int, m), make([]int, m)
		for range t % 4 {
			for j := range par.N(m) {
				next[j] += now[m-1-j] + a[t][j]
			}
			now, next = next, now
		}
		var seen [4]int
		for j := range par.N(m) {
			k := now[j] & 3
			a[t][j] = now[j] + seen[k]
			seen[k]++
		}
	}
}
