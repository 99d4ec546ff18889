package matrixmarket

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/sinter-go/sinter/examples/internal/sparse"
	"github.com/sinter-go/sinter/examples/internal/textfile"
)

const (
	bannerStart     = "%%MatrixMarket matrix "
	generalBanner   = bannerStart + "coordinate real general\n"
	symmetricBanner = bannerStart + "coordinate real symmetric\n"

	sampleEntries = "1 1 4\n2 1 -1.5\n2 2 5\n3 2 .25\n3 3 6\n"
	sample        = symmetricBanner + "% a comment\n3 3 5\n" + sampleEntries
)

var sampleMatrix = [][]float64{{4, -1.5, 0}, {-1.5, 5, 0.25}, {0, 0.25, 6}}

func TestSpellingsOfOneMatrix(t *testing.T) {
	replace := func(old, with string) string { return strings.ReplaceAll(sample, old, with) }
	for name, file := range map[string]string{
		"plain":                sample,
		"upper case":           strings.ToUpper(sample),
		"lower case":           strings.ToLower(sample),
		"CRLF":                 replace("\n", "\r\n"),
		"CR":                   replace("\n", "\r"),
		"CRCRLF":               replace("\n", "\r\r\n"),
		"no final newline":     strings.TrimSuffix(sample, "\n"),
		"blank lines":          "\n" + replace("\n", "\n \t\n"),
		"indented":             replace("\n", " \n  "),
		"tabs":                 replace(" ", "\t"),
		"no-break spaces":      replace(" ", "\u00a0"),
		"BOM":                  "\ufeff" + sample,
		"Latin-1 comment":      replace("a comment", "caf\xe9"),
		"UTF-16LE":             inUTF16("\ufeff"+replace("a comment\n", "𝑨 é\r\n"), binary.LittleEndian),
		"UTF-16BE":             inUTF16("\ufeff"+sample, binary.BigEndian),
		"UTF-16 without a BOM": inUTF16(sample, binary.LittleEndian),
		"gzip":                 gzipped(t, sample),
		"gzip of UTF-16":       gzipped(t, inUTF16("\ufeff"+sample, binary.LittleEndian)),
		"gzip in two members":  gzipped(t, sample[:50]) + gzipped(t, sample[50:]),
		"gzip with padding":    gzipped(t, sample) + strings.Repeat("\x00", 100),
		"one percent sign":     sample[1:],
		"comment above banner": "% exported today\n" + sample,
		"comments in the data": replace("2 2 5\n", "2 2 5 % middle\n# note\n% note\n"),
		"trailing note":        sample + "end of matrix\n",
		"trailing NULs":        sample + "\x00\x00\x00",
		"DOS end of file":      strings.TrimSuffix(sample, "\n") + "\x1a",
		"real hermitian":       replace("symmetric", "hermitian"),
		"indices as floats":    replace("3 2 .25", "3.000e+00 2.0 2.5e-01"),
		"repeated entries":     symmetricBanner + "3 3 7\n2 1 -1\n3 3 2\n1 1 4\n2 1 -.5\n2 2 5\n3 2 .25\n3 3 4\n",
		"upper triangle":       symmetricBanner + "3 3 5\n1 1 4\n1 2 -1.5\n2 2 5\n2 3 .25\n3 3 6\n",
		"mixed triangles":      replace("3 2 .25", "2 3 .25"),
		"both triangles":       symmetricBanner + "3 3 7\n" + sampleEntries + "1 2 -1.5\n2 3 .25\n",
		"general":              generalBanner + "3 3 7\n" + sampleEntries + "1 2 -1.5\n2 3 .25\n",
		"symmetric array":      bannerStart + "array real symmetric\n3 3\n4\n-1.5\n0\n5\n.25\n6\n",
	} {
		t.Run(name, func(t *testing.T) { checkReads(t, file, sampleMatrix) })
	}
}

func TestKindsOfMatrix(t *testing.T) {
	for _, c := range []struct {
		kind, body string
		want       [][]float64
	}{
		{"coordinate integer general", "2 3 2\n1 3 -7\n2 1 +2\n", [][]float64{{0, 0, -7}, {2, 0, 0}}},
		{"coordinate pattern general", "2 2 3\n1 2\n1 2\n2 2\n", [][]float64{{0, 1}, {0, 1}}},
		{"coordinate pattern symmetric", "2 2 3\n2 1\n2 1\n1 2\n", [][]float64{{0, 1}, {1, 0}}},
		{"coordinate real skew-symmetric", "2 2 1\n2 1 3\n", [][]float64{{0, -3}, {3, 0}}},
		{"coordinate real general", "1 2 0\n", [][]float64{{0, 0}}},
		{"array real general", "2 3\n1\n2\n3\n0\n5\n6\n", [][]float64{{1, 3, 5}, {2, 0, 6}}},
		{"array real skew-symmetric", "3 3\n1\n2\n3\n", [][]float64{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}},
	} {
		t.Run(c.kind, func(t *testing.T) { checkReads(t, bannerStart+c.kind+"\n"+c.body, c.want) })
	}
}

func TestSpellingsOfNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"1.0D+00": 1, "2.5d-1": 0.25, "1Q2": 100, "1E3": 1000, "+.5": 0.5, "5.": 5, "007": 7,
		"\u22122": -2, "0.1-100": 0.1e-100, "-0.5+101": -0.5e101, "1.5D-100": 1.5e-100, "1e-999": 0,
	} {
		t.Run(text, func(t *testing.T) { checkReads(t, generalBanner+"1 1 1\n1 1 "+text+"\n", [][]float64{{want}}) })
	}
}

func TestRefusals(t *testing.T) {
	oneEntry := generalBanner + "2 3 1\n"
	zipped := gzipped(t, sample)
	wrongChecksum := []byte(zipped)
	wrongChecksum[len(zipped)-8]++
	wide := inUTF16(sample, binary.LittleEndian)

	for _, c := range []struct{ name, file, want string }{
		{"empty", "", "the file is empty"},
		{"no banner", "3 3 5\n" + sampleEntries, `line 1: not a Matrix Market file: found "3 3 5"`},
		{"web page", "\n<!DOCTYPE html>\n", "line 2: not a Matrix Market file"},
		{"short banner", bannerStart + "coordinate\n", "line 1: the banner is incomplete"},
		{"vector", "%%MatrixMarket vector coordinate real general\n", `holds a "vector"`},
		{"unknown format", bannerStart + "csr real general\n", `unknown format "csr"`},
		{"unknown type", bannerStart + "coordinate text general\n", `unknown value type "text"`},
		{"unknown symmetry", bannerStart + "coordinate real lower\n", `unknown symmetry "lower"`},
		{"complex", bannerStart + "coordinate complex hermitian\n", "line 1: complex matrices are not supported"},
		{"array of pattern", bannerStart + "array pattern general\n", "must be in coordinate format"},

		{"no size line", generalBanner + "% c\n", "line 2: the file is truncated"},
		{"short size line", generalBanner + "3 3\n", "line 2: expected the size line"},
		{"negative size", generalBanner + "3 -3 1\n", `line 2: the size line gives "-3" as the number of columns`},
		{"size past 32 bits", generalBanner + "3000000000 3 1\n", "too many for 32-bit indices"},
		{"size past 64 bits", generalBanner + "3 3 99999999999999999999999\n", "too many for 32-bit indices"},
		{"oblong symmetric", symmetricBanner + "2 3 0\n", "line 2: the banner says symmetric, but a 2 x 3 matrix is not square"},

		{"too few entries", strings.TrimSuffix(sample, "3 3 6\n"), "line 7: the file ends after 4 of the 5 entries that line 3"},
		{"too many entries", sample + "note\n3 1 1\n", "line 10: more entries than the 5 that line 3"},
		{"two matrices", sample + sample, "line 9: a second matrix"},
		{"cut in a line", oneEntry + "1 1", "may be truncated"},
		{"cut in an exponent", oneEntry + "1 1 2.5e-", "may be truncated"},
		{"extra field", oneEntry + "1 1 2 3\n", "line 3: expected a row, a column and a value"},
		{"value in a pattern", bannerStart + "coordinate pattern general\n1 1 1\n1 1 2\n", "the banner says pattern"},
		{"row in an array", bannerStart + "array real general\n1 2\n1 2\n", "line 3: expected one value"},
		{"row too large", oneEntry + "3 1 1\n", `line 3: row "3" is out of range: the size line declares 2 rows`},
		{"column too large", oneEntry + "1 4294967297 1\n", `line 3: column "4294967297" is out of range`},
		{"negative index", oneEntry + "-1 1 1\n", `row "-1" is out of range`},
		{"index 0", oneEntry + "1 0 1\n", "line 3: column 0 is out of range: Matrix Market counts from 1"},
		{"fractional index", oneEntry + "1.5 1 1\n", `row "1.5" is not a whole number`},
		{"CRLF counts once", strings.ReplaceAll(oneEntry+"\n1 1 x\n", "\n", "\r\n"), `line 4: value "x" is not a number`},
		{"decimal comma", oneEntry + "1 1 1,5\n", `line 3: value "1,5" has a comma`},
		{"NaN", oneEntry + "1 1 NaN\n", `line 3: value "NaN" is not a finite`},
		{"infinity", oneEntry + "1 1 -Inf\n", "not a finite"},
		{"Windows infinity", oneEntry + "1 1 1.#INF\n", `value "1.#INF" is not a number`},
		{"overflow", oneEntry + "1 1 1D999\n", "not a finite"},
		{"overflowing sum", generalBanner + "1 1 2\n1 1 1e308\n1 1 1e308\n", "repeats of entry (1, 1)"},
		{"triangles differ", symmetricBanner + "2 2 2\n2 1 3\n1 2 4\n", "entry (1, 2) is 4 and entry (2, 1) is 3"},
		{"skew diagonal", bannerStart + "coordinate real skew-symmetric\n1 1 1\n1 1 2\n", "diagonal entry (1, 1) is 2"},
		{"endless line", generalBanner + strings.Repeat("1", 2*textfile.MaxLineBytes), "line 2: longer than"},

		{"gzip cut in its header", zipped[:5], "gzip data is truncated"},
		{"gzip cut in its data", zipped[:len(zipped)/2], "gzip data is truncated"},
		{"gzip cut in its checksum", zipped[:len(zipped)-3], "gzip data is truncated"},
		{"long gzip cut", gzipped(t, strings.Repeat("% note\n", 200)+sample)[:100], "gzip data is truncated"},
		{"gzip damaged", string(wrongChecksum), "gzip data is damaged"},
		{"UTF-16 cut", wide[:len(wide)-1], "half a character"},
		{"tar.gz", gzipped(t, tarred(t, sample)), "a tar archive; unpack it"},
		{"zip", "PK\x03\x04 and so on", "a zip archive"},
	} {
		t.Run(c.name, func(t *testing.T) { checkRefuses(t, c.file, c.want) })
	}
}

func TestSizeLineAloneAllocatesNothing(t *testing.T) {
	const entries = "1 1 1\n2 2 1\n3 3 1\n"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	checkRefuses(t, generalBanner+"2000000000 2000000000 3\n"+entries, "line 2: the size line declares a 2000000000 x")
	checkRefuses(t, generalBanner+"3 3 2000000000\n"+entries, "ends after 3 of the 2000000000 entries")
	checkRefuses(t, generalBanner+"2000000000 2000000000 2000000000\n"+entries, "ends after 3 of")
	checkRefuses(t, bannerStart+"array real general\n2000000000 2000000000\n1\n", "ends after 1 of")
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, file := range []string{strings.TrimSuffix(sample, "\n"), gzipped(t, sample)} {
		for length := range len(file) {
			if _, err := Read(strings.NewReader(file[:length])); err == nil {
				t.Errorf("accepted %q", file[:length])
			}
		}
	}
}

func TestReadFileNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.mtx")
	if _, err := ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v", err)
	}
	if err := os.WriteFile(path, []byte(generalBanner), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); err == nil || !strings.HasPrefix(err.Error(), path+": line 1: ") {
		t.Errorf("truncated file: got %v", err)
	}
}

func checkReads(t *testing.T, file string, want [][]float64) {
	t.Helper()
	// Reading a byte at a time puts a buffer boundary inside every CRLF and character.
	for _, r := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
		a, err := Read(r)
		if err != nil {
			t.Fatal(err)
		}
		if got := toDense(a); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func checkRefuses(t *testing.T, file, want string) {
	t.Helper()
	if _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func toDense(a sparse.CSR) [][]float64 {
	dense := make([][]float64, a.Rows)
	for i := range dense {
		dense[i] = make([]float64, a.Cols)
	}
	for e := range a.Entries {
		dense[e.Row][e.Col] = e.Val
	}
	return dense
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var buffer bytes.Buffer
	writeAndClose(t, gzip.NewWriter(&buffer), text)
	return buffer.String()
}

func tarred(t *testing.T, text string) string {
	t.Helper()
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	if err := archive.WriteHeader(&tar.Header{Name: "a/a.mtx", Size: int64(len(text))}); err != nil {
		t.Fatal(err)
	}
	writeAndClose(t, archive, text)
	return buffer.String()
}

func writeAndClose(t *testing.T, w io.WriteCloser, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
}
