package host

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
)

type pair[T any] struct{ First, Second T }

func otherRow() any {
	type Row struct{ Name string }
	return Row{"other"}
}

//sinter:compile
func localNames(x []float64) string {
	type Row struct{ N int }
	type ID int
	type both = pair[int]
	type record struct {
		Row `json:"row"`
		ID
		both
		any
		Next *record
	}
	double(x)
	asJSON, _ := json.Marshal(record{Row: Row{len(x)}, ID: 2, any: 3, Next: &record{}})
	asXML, _ := xml.Marshal(Row{len(x)})
	inClosure := func() string {
		type inner struct{ A int }
		type outer struct{ inner }
		defer func() {}()
		return fmt.Sprintf("%#v", outer{inner{1}})
	}
	return fmt.Sprintf("%s %s %#v %+v %+v %s", asJSON, asXML, otherRow(), record{}, struct{ *Row }{}, inClosure())
}

//sinter:compile
func genericLocals[T float64 | int](x []T) string {
	type point struct{ X T }
	type path struct {
		point
		Rest []point
	}
	type key int
	const last key = 2
	slices.SortFunc(x, cmp.Compare)
	double(x)
	slices.SortFunc(x, cmp.Compare[T])
	paths := map[key]path{last: {point: point{T(len(x))}}}
	return fmt.Sprintf("%T %+v", paths, paths[last])
}

func boxAfter[T any, E float64 | int](v T, x []E) (boxed any) {
	defer func() { boxed = v }()
	double(x)
	return nil
}

//sinter:compile
func sharedLocal[T float64 | int](x []T) bool {
	type part struct{ v T }
	type whole struct{ p part }
	return boxAfter(whole{part{1}}, x) == any(whole{part{1}})
}
