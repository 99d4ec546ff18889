package host

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/sinter-go/sinter/conformance/language/host/vendored"
	"github.com/sinter-go/sinter/par"
)

func double[T float64 | int](x []T) {
	for i := range par.N(len(x)) {
		x[i] *= 2
	}
}

//sinter:compile
func checkpoint(x []float64) ([]byte, error) {
	var saved bytes.Buffer
	order := binary.BigEndian
	if err := binary.Write(&saved, binary.LittleEndian, x); err != nil {
		return nil, err
	}
	double(x)
	return order.AppendUint64(saved.Bytes(), uint64(len(x))), nil
}

//sinter:compile
func privateTypes(x []float64) (string, []vendored.Cell) {
	mode, config, rows := vendored.Fast, vendored.Config(), vendored.Table{}.Rows(2)
	defer func() { config.Name = "" }()
	double(x)
	mode--
	rows[1].Depth++
	rows = append(rows, rows[1])
	return fmt.Sprintf("%#v %T %T %#v %T", rows, mode, &mode, config, rows[1].Depth), append([]vendored.Cell{{V: 1}}, vendored.Cell{})
}

//sinter:compile
func leftToPlainGo(x []float64, more ...int) (string, int) {
	tag := vendored.Tag(x)
	double(x)
	return fmt.Sprintf("%T", &tag), len(more)
}
