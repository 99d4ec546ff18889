package matrixmarket

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/examples/internal/textfile"
)

// respell maps Fortran's exponent letters, and the minus sign of typeset text, to Go's.
var respell = strings.NewReplacer("D", "e", "d", "e", "Q", "e", "q", "e", "\u2212", "-")

// parseNumber returns an infinity for a number that is too large.
func parseNumber(field string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(field, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		value, err = strconv.ParseFloat(restoreExponentLetter(respell.Replace(field)), 64)
	}
	return value, !errors.Is(err, strconv.ErrSyntax)
}

// restoreExponentLetter mends 0.1-100, which Fortran prints when an exponent needs three digits.
func restoreExponentLetter(field string) string {
	sign := len(field) - len("-100")
	if sign > 0 && strings.LastIndexAny(field, "+-") == sign &&
		strings.Contains(field, ".") && !strings.ContainsAny(field, "eE") {
		return field[:sign] + "e" + field[sign:]
	}
	return field
}

func isNumber(field string) bool {
	_, ok := parseNumber(field)
	return ok
}

// parseWhole also takes 3.0e+00, which is how NumPy and MATLAB save a table of indices and values.
func parseWhole(field string) (value float64, ok bool) {
	value, ok = parseNumber(field)
	return value, ok && value == math.Trunc(value)
}

// parseIndex converts a row or column that counts from 1 to one that counts from 0.
func parseIndex(field, axis string, size int) (int32, error) {
	index, ok := parseWhole(field)
	switch {
	case !ok:
		return 0, fmt.Errorf("%s %s is not a whole number", axis, textfile.Quote(field))
	case index == 0:
		return 0, fmt.Errorf("%s 0 is out of range: Matrix Market counts from 1", axis)
	case index < 0 || index > float64(size):
		return 0, fmt.Errorf("%s %s is out of range: the size line declares %d %ss", axis, textfile.Quote(field), size, axis)
	}
	return int32(index) - 1, nil
}

func parseValue(field string) (float64, error) {
	value, ok := parseNumber(field)
	switch {
	case !ok && strings.Contains(field, ","): // 1,234 could be either of two numbers
		return 0, fmt.Errorf("value %s has a comma; write a decimal point and no thousands separators", textfile.Quote(field))
	case !ok:
		return 0, fmt.Errorf("value %s is not a number", textfile.Quote(field))
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("value %s is not a finite float64", textfile.Quote(field))
	}
	return value, nil
}
