// Package align searches nucleotide sequences by Smith-Waterman local alignment with affine gaps.
package align

//go:generate go tool sinter gen

// Score is the worth of an alignment. Sixteen bits hold a perfect match of 6,000 bases.
type Score int16

// Gaps prices a gap of k bases at Open + k*Extend.
type Gaps struct{ Open, Extend Score }

const (
	alphabet = "ACGTN"
	unknown  = byte(len(alphabet) - 1)
)

// substitution charges less for transitions (A-G, C-T) than for transversions, which are rarer.
var substitution = [len(alphabet)][len(alphabet)]int8{
	{5, -4, -2, -4, -1},
	{-4, 5, -4, -2, -1},
	{-2, -4, 5, -4, -1},
	{-4, -2, -4, 5, -1},
	{-1, -1, -1, -1, -1},
}

// code maps a letter of either case to its place in the alphabet.
var code [256]byte

func init() {
	for c := range code {
		code[c] = unknown
	}
	for i, c := range []byte(alphabet) {
		code[c], code[c|0x20] = byte(i), byte(i)
	}
}

func similarity(a, b byte) Score { return Score(substitution[code[a]][code[b]]) }

func complement(base byte) byte {
	switch base &^ 0x20 {
	case 'A':
		return 'T'
	case 'C':
		return 'G'
	case 'G':
		return 'C'
	case 'T', 'U':
		return 'A'
	}
	return 'N'
}

// extend is the best score that ends in a gap: one opened after the cell h, or the open one made longer.
func (g Gaps) extend(h, open Score) Score { return max(h-g.Open, open) - g.Extend }

// noGap is the score of a gap that cannot exist; it is far from wrapping around.
const noGap Score = -1 << 14
