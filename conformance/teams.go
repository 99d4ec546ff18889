package conformance

import (
	"fmt"
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

// In each function an iteration of the outer par loop is a team, and the arrays that it declares are its scratchpad.

// teamTile divides none of the larger sizes under test, so that tiles at the edges are partial.
const teamTile = 8

func tilesOver(n int) int { return (n + teamTile - 1) / teamTile }

//sinter:compile
func tiledProduct(c, a, b [][]float64, columns int) {
	rows, inner := len(c), len(b)
	for ti := range par.N(tilesOver(rows)) {
		for tj := range par.N(tilesOver(columns)) {
			var left, right, sum [teamTile][teamTile]float64
			for tk := range tilesOver(inner) {
				for i := range par.N(teamTile) {
					for j := range par.N(teamTile) {
						left[i][j], right[i][j] = 0, 0
						if row, k := ti*teamTile+i, tk*teamTile+j; row < rows && k < inner {
							left[i][j] = a[row][k]
						}
						if k, column := tk*teamTile+i, tj*teamTile+j; k < inner && column < columns {
							right[i][j] = b[k][column]
						}
					}
				}
				for i := range par.N(teamTile) {
					for j := range par.N(teamTile) {
						for k := range teamTile {
							sum[i][j] += left[i][k] * right[k][j]
						}
					}
				}
			}
			for i := range par.N(min(teamTile, rows-ti*teamTile)) {
				for j := range par.N(min(teamTile, columns-tj*teamTile)) {
					c[ti*teamTile+i][tj*teamTile+j] = sum[i][j]
				}
			}
		}
	}
}

//sinter:compile
func tiledTranspose(out, in []float32, rows, columns int) {
	across := tilesOver(columns)
	for t := range par.N(tilesOver(rows) * across) {
		top, left := t/across*teamTile, t%across*teamTile
		var tile [teamTile][teamTile + 1]float32
		for i := range par.N(teamTile) {
			for j := range par.N(teamTile) {
				if top+i < rows && left+j < columns {
					tile[i][j] = in[(top+i)*columns+left+j]
				}
			}
		}
		for j := range par.N(teamTile) {
			for i := range par.N(teamTile) {
				if top+i >= rows || left+j >= columns {
					continue
				}
				out[(left+j)*rows+top+i] = tile[i][j]
			}
		}
	}
}

// mirroredThroughScratch has a scratchpad whose size is the same for the whole launch.
//
//sinter:compile
func mirroredThroughScratch(out, x []float64, width int) {
	for t := range par.N(len(out)) {
		scratch := make([]float64, width)
		for j := range par.N(width) {
			scratch[j] = x[t] + float64(j%13)
		}
		sum := 0.0
		for j := range par.N(width) {
			sum += scratch[width-1-j] * float64(j%5)
		}
		out[t] = sum
	}
}

// rotatedRows has a scratchpad for each row's own length.
//
//sinter:compile
func rotatedRows(a [][]float64) {
	for t := range par.N(len(a)) {
		row := a[t]
		old := make([]float64, len(row))
		for j := range par.N(len(row)) {
			old[j] = row[j]
		}
		for j := range par.N(len(row)) {
			row[j] = old[(j+t+1)%len(old)]
		}
	}
}

// serialBetweenLoops would show a serial statement that ran once for each member, or too early.
//
//sinter:compile
func serialBetweenLoops(a [][]float64, visits []int, ends []float64) {
	for t := range par.N(len(a)) {
		row := a[t]
		last := len(row) - 1
		first := row[0]
		visits[t]++
		for j := range par.N(len(row)) {
			row[j] += first
		}
		row[0], row[last] = row[last], row[0]
		ends[t] += row[0]
		step := ends[t] - row[last/2]
		for j := range par.N(len(row)) {
			row[j] -= step
		}
		visits[t] *= 3
		ends[t] += row[last]
	}
}

//sinter:compile
func treeSums(sums []int64, x []int32) {
	const width = 64
	for t := range par.N((len(x) + width - 1) / width) {
		var partial [width]int64
		for j := range par.N(min(width, len(x)-t*width)) {
			partial[j] = int64(x[t*width+j])
		}
		for half := width / 2; half > 0; half /= 2 {
			for j := range par.N(half) {
				partial[j] += partial[j+half]
			}
		}
		sums[t] = partial[0]
	}
}

//sinter:compile
func swappedSweeps(a [][]float64) {
	for t := range par.N(len(a)) {
		m := len(a[t])
		now, next := make([]float64, m), make([]float64, m)
		for j := range par.N(m) {
			now[j], next[j] = a[t][j], a[t][j]
		}
		for range t % 4 {
			for j := range par.Range(1, m-1) {
				next[j] = (now[j-1] + now[j+1]) / 2
			}
			now, next = next, now
		}
		for j := range par.N(m) {
			a[t][j] = now[j]
		}
	}
}

//sinter:compile
func dampedUntilConverged(a [][]float64, sweeps []int) {
	for t := range par.N(len(a)) {
		row := a[t]
		next := make([]float64, len(row))
		for sweeps[t] = 0; ; sweeps[t]++ {
			change := 0.0
			for j := range par.N(len(row)) {
				next[j] = (row[j] + row[(j+1)%len(row)]) / 4
				change = max(change, math.Abs(next[j]-row[j]))
			}
			if change < 0.25 {
				break
			}
			for j := range par.N(len(row)) {
				row[j] = next[j]
			}
		}
	}
}

//sinter:compile
func teamsThatLeaveEarly(a [][]float64, skip []bool, stage []int) {
	for t := range par.N(len(a)) {
		if skip[t] {
			continue
		}
		stage[t] = 1
		row := a[t]
		doubled := make([]float64, len(row))
		sum := 0.0
		for j := range par.N(len(row)) {
			doubled[j] = 2 * row[j]
			sum += row[j]
		}
		if sum < 0 {
			continue
		}
		for j := range par.N(len(row)) {
			row[j] = doubled[len(row)-1-j]
		}
		stage[t] = 2
	}
}

//sinter:compile
func twoTeamReductions(a [][]float64, sums, spreads []float64) {
	for t := range par.N(len(a)) {
		sum, spread := 1.0, 0.0
		for j := range par.N(len(a[t])) {
			sum += a[t][j]
		}
		for j := range par.N(len(a[t])) {
			spread += (a[t][j] - sum) * (a[t][j] - sum)
		}
		sums[t], spreads[t] = sum, spread
	}
}

//sinter:compile
func leastOfEachRowAndOfAll(a [][]float64, columns []int) (least float64, row int) {
	least, row = math.Inf(1), -1
	for t := range par.N(len(a)) {
		rounded := make([]float64, len(a[t]))
		for j := range par.N(len(rounded)) {
			rounded[j] = math.Floor(a[t][j] / 2)
		}
		best, at := math.Inf(1), -1
		for j := range par.N(len(rounded)) {
			if v := rounded[len(rounded)-1-j]; v < best {
				best, at = v, j
			}
		}
		columns[t] = at
		if best < least {
			least, row = best, t
		}
	}
	return least, row
}

// teamSumsIntoTotals also reduces from an inner loop straight into the launch's result.
//
//sinter:compile
func teamSumsIntoTotals(a [][]float64) (squares, norm float64, above int) {
	for t := range par.N(len(a)) {
		sum := 0.0
		for j := range par.N(len(a[t])) {
			sum += math.Abs(a[t][j])
		}
		squares += sum * sum
		norm = max(norm, sum)
		for j := range par.N(len(a[t])) {
			if a[t][j]*float64(len(a[t])) > sum {
				above++
			}
		}
	}
	return squares, norm, above
}

//sinter:compile
func packedPositives(out, a [][]float64, counts []int32) {
	for t := range par.N(len(a)) {
		row := a[t]
		place := make([]int32, len(row)+1)
		for j := range par.N(len(row)) {
			if row[j] > 0 {
				place[j+1] = 1
			}
		}
		for j := range len(row) {
			place[j+1] += place[j]
		}
		for j := range par.N(len(row)) {
			if row[j] > 0 {
				out[t][place[j]] = row[j]
			}
		}
		counts[t] = place[len(row)]
	}
}

//sinter:compile
func teamHistograms(total []int, commonest []int32, a [][]uint8) {
	const bins = 16
	for t := range par.N(len(a)) {
		var counts [bins]int32
		var bytes [bins]uint8
		for j := range par.N(len(a[t])) {
			counts[a[t][j]%bins]++
			bytes[a[t][j]%bins] += a[t][j]
		}
		most := int32(0)
		for k := range par.N(bins) {
			total[k] += int(counts[k]) + int(bytes[k])
			most = max(most, counts[k])
		}
		commonest[t] = most
	}
}

// scratchStartsZeroed leaves its scratchpad dirty, for the next round and for the next team.
//
//sinter:compile
func scratchStartsZeroed(sums []int, width int) {
	for t := range par.N(len(sums)) {
		var fixed [40]int16
		for round := range 2 {
			made := make([]int, width)
			for j := range par.N(width) {
				if (j+t+round)%3 == 0 {
					made[j] = t + 1
				}
			}
			sum := 0
			for j := range par.N(width) {
				sum += made[width-1-j] + int(fixed[j%len(fixed)])
			}
			sums[t] += sum
			for j := range par.N(len(fixed)) {
				fixed[j] = int16(j + 1)
			}
		}
	}
}

//sinter:compile
func rotatedBricks(x []float64) {
	const depth, height, width = 3, 4, 5
	const volume = depth * height * width
	for t := range par.N(len(x) / volume) {
		var brick [depth][height][width]float64
		part := x[t*volume : (t+1)*volume]
		for i := range par.N(depth) {
			for j := range par.N(height) {
				for k := range par.N(width) {
					brick[i][j][k] = part[(i*height+j)*width+k]
				}
			}
		}
		for k := range par.N(width) {
			for i := range par.N(depth) {
				for j := range par.N(height) {
					part[(k*depth+i)*height+j] = brick[i][j][k]
				}
			}
		}
	}
}

// teamThatFails may fail in an inner iteration or in its serial part, with barriers still to come.
//
//sinter:compile
func teamThatFails(a [][]float64, from [][]int, rounds []int) {
	for t := range par.N(len(a)) {
		row := a[t]
		picked := make([]float64, len(row))
		for j := range par.N(len(row)) {
			picked[j] = row[from[t][j]]
		}
		if rounds[t] < 0 {
			panic(fmt.Sprintf("team %d has %d rounds", t, rounds[t]))
		}
		for range rounds[t] {
			sum := 0.0
			for j := range par.N(len(row)) {
				sum += picked[len(row)-1-j]
			}
			for j := range par.N(len(row)) {
				row[j] += sum
			}
		}
	}
}

// nestedScratch makes its scratchpad as nested slices, in each way that people do.
//
//sinter:compile
func nestedScratch(a [][]float64, width int) {
	for t := range par.N(len(a)) {
		made, cube := make([][]float64, 3), sinter.Make3[float64](2, 3, width)
		for i := range made {
			made[i] = make([]float64, width)
			for j := range par.N(width) {
				made[i][j] = a[t][j] + float64(i)
			}
		}
		var flat [6]float64
		var cut [2][]float64
		for i := 0; i < len(cut); i++ {
			cut[i] = flat[3*i : 3*i+3]
		}
		for i := range par.N(len(made)) {
			for j := range par.N(width) {
				cube[t%2][i][j] += made[2-i][width-1-j]
			}
			cut[t%2][i] = float64(i)
		}
		for j := range par.N(width) {
			a[t][j] = cube[0][j%3][j] + 2*cube[1][(j+1)%3][j] + flat[j%6]
		}
	}
}
