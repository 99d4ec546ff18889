package kernels

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/sinter-go/sinter/conformance/language/kernels/curves"
	"github.com/sinter-go/sinter/par"
)

type state int8

func (s state) String() string { return "state " + strconv.Itoa(int(s)) }

type code int

type cell struct {
	at     [2]uint16
	weight float32
}

var errNegative = errors.New("negative")

func must(holds bool, text string) {
	if !holds {
		panic(text)
	}
}

func panicf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func require(holds bool, name, format string, args ...any) {
	if !holds {
		panicf(name+": "+format, args...)
	}
}

const panicForms = 11

//sinter:compile
func panics(forms []int) {
	for i := range par.N(len(forms)) {
		must(forms[i] != 1, "100% wrong")
		require(forms[i] != 2, "forms", "%d is %s, a %T", i, state(i), code(i))
		require(forms[i] != 3, "forms", "no operands")
		switch forms[i] {
		case 4:
			panic(fmt.Sprintf("%s %5.2f %q %x %t %v", "name", float64(i), 'a', uint8(i), i > 3, complex(float32(i), 1)))
		case 5:
			m := fmt.Sprint("at ", i)
			panic(m)
		case 6:
			panic(code(3))
		case 7:
			panic(cell{[2]uint16{1, uint16(i)}, 0.1})
		case 8:
			panic(fmt.Errorf("element %d: %w", i, errNegative))
		case 9:
			panic(errNegative)
		case 10:
			panic("runtime error: element " + strconv.Itoa(i))
		case panicForms:
			panic(state(i))
		}
	}
}

//sinter:compile
func recovered(forms []int) (seen string) {
	defer func() {
		value := recover()
		err, _ := value.(error)
		seen = fmt.Sprintf("%T %v %t", value, value, errors.Is(err, errNegative))
	}()
	panics(forms)
	return ""
}

//sinter:compile
func panicsWithOwnTypes[T ~int8](x []T) {
	type place struct {
		index int
		value T
	}
	for i := range par.N(len(x)) {
		if x[i] != 0 {
			panic(fmt.Sprintf("%v, a %[1]T, is %#v in %v", x[i], place{i, x[i]}, curves.Metres))
		}
	}
}
