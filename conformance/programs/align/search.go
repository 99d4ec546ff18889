package align

import (
	"log/slog"

	"github.com/sinter-go/sinter/par"
)

// Database is many sequences, end to end.
type Database struct {
	Names []string
	Bases []byte
	Ends  []uint32
}

// Add appends a sequence.
func (db *Database) Add(name string, bases []byte) {
	db.Names = append(db.Names, name)
	db.Bases = append(db.Bases, bases...)
	db.Ends = append(db.Ends, uint32(len(db.Bases)))
}

// Sequence returns the bases of the i-th sequence.
func (db *Database) Sequence(i int) []byte {
	if i == 0 {
		return db.Bases[:db.Ends[0]]
	}
	return db.Bases[db.Ends[i-1]:db.Ends[i]]
}

// Match is the best local alignment of two sequences, and the last base of each that is in it.
type Match struct {
	Score               Score
	QueryEnd, TargetEnd int32
	Reverse             bool // it is the query's reverse complement that matches
}

// Hit is a match with a sequence of the database.
type Hit struct {
	Name string
	Match
}

// Result is the best hits, best first, and how many sequences scored in each band of 16.
type Result struct {
	Hits      []Hit
	Histogram [32]uint16
}

// Search aligns both strands of query with every sequence and keeps the top hits.
//
//sinter:compile
func (db *Database) Search(query string, gaps Gaps, top int) (res Result) {
	n := len(db.Ends)
	defer func() { slog.Debug("searched", "sequences", n, "hits", len(res.Hits)) }()

	// A profile holds the score of each letter against each base of the query.
	var profiles [2][]int8
	for strand := range profiles {
		profiles[strand] = make([]int8, len(alphabet)*len(query))
	}
	for letter := range par.N(len(alphabet)) {
		for i := range par.N(len(query)) {
			profiles[0][letter*len(query)+i] = int8(similarity(alphabet[letter], query[i]))
			profiles[1][letter*len(query)+i] = int8(similarity(alphabet[letter], complement(query[len(query)-1-i])))
		}
	}

	matches := make([]Match, n)
	ranks, order := make([]Score, n), make([]int32, n)
	for s := range par.N(n) {
		var best Match
		for strand, profile := range profiles {
			if m := gotoh(profile, db.Sequence(s), gaps); m.Score > best.Score {
				best = m
				best.Reverse = strand == 1
			}
		}
		matches[s], ranks[s], order[s] = best, -best.Score, int32(s)
		res.Histogram[min(int(best.Score>>4), len(res.Histogram)-1)]++
	}

	par.SortPairs(ranks, order)
	for _, s := range order[:min(top, n)] {
		res.Hits = append(res.Hits, Hit{db.Names[s], matches[s]})
	}
	return res
}

// gotoh fills the table a column at a time, so it needs memory only for the query.
func gotoh(profile []int8, target []byte, gaps Gaps) (best Match) {
	m := len(profile) / len(alphabet)
	h, across := make([]Score, m), make([]Score, m)
	for i := range across {
		across[i] = noGap
	}
	for j, base := range target {
		scores := profile[int(code[base])*m:][:m]
		var diagonal, above Score
		down := noGap
		for i, s := range scores {
			across[i] = gaps.extend(h[i], across[i])
			down = gaps.extend(above, down)
			above = max(0, diagonal+Score(s), across[i], down)
			diagonal, h[i] = h[i], above
			if above > best.Score {
				best = Match{Score: above, QueryEnd: int32(i), TargetEnd: int32(j)}
			}
		}
	}
	return best
}
