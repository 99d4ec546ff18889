package nested

import "github.com/sinter-go/sinter/par"

//sinter:compile
func relaxRows(start, to []int32, weight, own, offered []float64) {
	for v := range par.N(len(own)) {
		if own[v] < -2 {
			continue
		}
		for e := range par.Range(start[v], start[v+1]) {
			if u, d := to[e], own[v]+weight[e]; d < offered[u] {
				offered[u] = d
			}
		}
	}
}

//sinter:compile
func sumRows(start, to []int32, weight, own, table []float64) {
	for v := range par.N(len(own)) {
		sum := 0.0
		for e := range par.Range(start[v], start[v+1]) {
			sum += weight[e] * table[to[e]]
		}
		own[v] = sum
	}
}
