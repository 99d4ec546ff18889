package align

import (
	"slices"

	"github.com/sinter-go/sinter/par"
)

// A move records which term gave a cell its score, and whether its gaps were already open.
type move uint8

const (
	stop move = iota
	pair
	insertion // a base of the query alone
	deletion  // a base of the target alone

	termMask      move = 3
	longInsertion move = 1 << 2
	longDeletion  move = 1 << 3
)

// Alignment is a match spelled out, with a letter of MID for each column.
type Alignment struct {
	Score                   Score
	QueryStart, TargetStart int
	Columns                 string
}

type cell struct{ h, down, across Score }

// Pair aligns two long sequences. The cells of an anti-diagonal do not depend on each other.
//
//sinter:compile
func Pair(query, target []byte, gaps Gaps) Alignment {
	m, n := len(query), len(target)
	moves := make([][]move, m+1)
	for i := range moves {
		moves[i] = make([]move, n+1)
	}
	older, old, now := make([]cell, m+1), make([]cell, m+1), make([]cell, m+1)
	var best Score
	var bestI, bestJ int
	for d := 0; d <= m+n; d++ {
		for i := range par.Range(max(0, d-n), min(m, d)+1) {
			j := d - i
			if i == 0 || j == 0 {
				now[i] = cell{down: noGap, across: noGap}
				continue
			}
			up, left := old[i-1], old[i]
			c := cell{down: gaps.extend(up.h, up.down), across: gaps.extend(left.h, left.across)}
			mv := stop
			for term, s := range [...]Score{
				pair:      older[i-1].h + similarity(query[i-1], target[j-1]),
				insertion: c.down,
				deletion:  c.across,
			} {
				if s > c.h {
					c.h, mv = s, move(term)
				}
			}
			if up.down > up.h-gaps.Open {
				mv |= longInsertion
			}
			if left.across > left.h-gaps.Open {
				mv |= longDeletion
			}
			now[i], moves[i][j] = c, mv
			if c.h > best {
				best, bestI, bestJ = c.h, i, j
			}
		}
		older, old, now = old, now, older
	}
	a := traceBack(moves, bestI, bestJ)
	a.Score = best
	return a
}

func traceBack(moves [][]move, i, j int) Alignment {
	var columns []byte
	for term := moves[i][j] & termMask; term != stop; {
		here, stillOpen := moves[i][j], false
		columns = append(columns, " MID"[term])
		switch term {
		case insertion:
			i, stillOpen = i-1, here&longInsertion != 0
		case deletion:
			j, stillOpen = j-1, here&longDeletion != 0
		default:
			i, j = i-1, j-1
		}
		if !stillOpen {
			term = moves[i][j] & termMask
		}
	}
	slices.Reverse(columns)
	return Alignment{QueryStart: i, TargetStart: j, Columns: string(columns)}
}
