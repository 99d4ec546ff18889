package align

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/par"
)

var usualGaps = Gaps{Open: 10, Extend: 1}

func randomBases(n int, stream uint64) []byte {
	rng := par.NewRand(3, stream)
	bases := make([]byte, n)
	for i := range bases {
		bases[i] = "ACGTacgt"[rng.IntN(8)]
	}
	return bases
}

// planted is n random sequences, then query less three bases in its middle, then its reverse complement.
func planted(query []byte, n, length int) *Database {
	db := new(Database)
	for i := range n {
		db.Add(fmt.Sprint("random", i), randomBases(i*37%(2*length), uint64(i+1)))
	}
	db.Add("gapped", slices.Concat([]byte("NNNN"), query[:len(query)/2], query[len(query)/2+3:]))
	reverse := make([]byte, len(query))
	for i, base := range query {
		reverse[len(query)-1-i] = complement(base)
	}
	db.Add("reverse", reverse)
	return db
}

func TestSearchFindsPlantedRelatives(t *testing.T) {
	query := randomBases(60, 0)
	got := planted(query, 40, 80).Search(string(query), usualGaps, 2).Hits
	want := []Hit{{"reverse", Match{5 * 60, 59, 59, true}}, {"gapped", Match{5*57 - 13, 59, 60, false}}}
	if !slices.Equal(got, want) {
		t.Errorf("hits %v, want %v", got, want)
	}
}

func rescore(a Alignment, query, target []byte) (s Score) {
	i, j := a.QueryStart, a.TargetStart
	for k, column := range []byte(a.Columns) {
		if column == 'M' {
			s += similarity(query[i], target[j])
		} else if s -= usualGaps.Extend; a.Columns[k-1] != column {
			s -= usualGaps.Open
		}
		i += strings.Count("MI", string(column))
		j += strings.Count("MD", string(column))
	}
	return s
}

func TestAlignmentsAreSymmetricAndWorthTheirScore(t *testing.T) {
	for stream := range uint64(20) {
		query, target := randomBases(90, stream), randomBases(130, stream+100)
		a := Pair(query, target, usualGaps)
		worth, swapped := rescore(a, query, target), Pair(target, query, usualGaps).Score
		if a.Score == 0 || worth != a.Score || swapped != a.Score {
			t.Errorf("%+v is worth %d, and %d when swapped", a, worth, swapped)
		}
	}
}
