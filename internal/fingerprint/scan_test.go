package fingerprint

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const declarations = `package p
import ("a"; b "c")
var x, y = func() (int, int) { return 1, 2 }()
const ()
type (
	T[K comparable, V any] struct{ k K }
	Pointer = *Plain
	Plain int
)
func (t *T[K, V]) Get() {}
func (T[_, _]) Put() {}
func (p (*Plain)) Set() {}
func (p Pointer) Reset() {}
func F[S interface{ ~[]int }](s S) struct{ n int } { return struct{ n int }{} }
func assembly() interface{ M() }
`

func TestNames(t *testing.T) {
	got := strings.Join(slices.Sorted(maps.Keys(IndexOf([]*File{Scan("p.go", []byte(declarations))}))), " ")
	if want := "F Plain Plain.Reset Plain.Set Pointer T T.Get T.Put assembly x y"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSumsTellApart(t *testing.T) {
	for _, c := range []struct {
		aspect Aspect
		a, b   string
		same   bool
	}{
		{Whole, "func f() { a; (b) }", "func f() { a(b) }", false},
		{Whole, "func f() { a - -b }", "func f() { a-- ; b }", false},
		{Whole, `func f() { g("// a") }`, `func f() { g("// b") }`, false},
		{Whole, "func f() { for a;;b {} }", "func f() { for a;b; {} }", false},
		{Whole, "func f() { a; b }", "func f() {\n a // c\n b\n}", true},
		{Whole, "var f int", "var (\n e bool\n f int\n)", true},
		{Signature, "func f() struct{ n int } { a }", "func f() struct{ n int } { b }", true},
		{Signature, "func f() struct{ n int } { a }", "func f() struct{ n int8 } { a }", false},
		{Signature, "func f() interface{ M() }", "func f() interface{ M() } { a }", true},
	} {
		sum := func(text string) uint64 {
			return IndexOf([]*File{Scan("p.go", []byte("package p\n"+text))})["f"][0].Sum(c.aspect)
		}
		if same := sum(c.a) == sum(c.b); same != c.same {
			t.Errorf("%q and %q: the same is %t", c.a, c.b, same)
		}
	}
}

// Files that the build leaves out are embedded too, and may hold anything.
func FuzzScan(f *testing.F) {
	for i := range len(declarations) {
		f.Add(declarations[:i])
	}
	f.Add("type A = B; type B = A; func (A) M() {}; var (; ) ) {")
	f.Add("{a")
	f.Fuzz(func(t *testing.T, source string) {
		for _, decls := range IndexOf([]*File{Scan("p.go", []byte(source))}) {
			if d := decls[0]; d.Sum(Signature) == 0 || d.wordLine(1) < 1 {
				t.Errorf("%s has no sum or no line", d.name)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	source, err := os.ReadFile("scan.go")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Scan("scan.go", source)
	}
}
