package values

import (
	"context"
	"reflect"
	"slices"

	"github.com/sinter-go/sinter"
)

// Call calls a function, whose variadic arguments, if it has any, come as one slice.
func Call(function reflect.Value, args []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(args)
	}
	return function.Call(args)
}

// DeviceAt returns which of a twin's parameters is the device, or -1. That of a method has its receiver first.
func DeviceAt(twin reflect.Type) int {
	return slices.Index(slices.Collect(twin.Ins()), reflect.TypeFor[*sinter.Device]())
}

// CallTwin calls one with the arguments of its plain function. The error is the last of the results too.
func CallTwin(ctx context.Context, dev *sinter.Device, twin reflect.Value, args []reflect.Value) ([]reflect.Value, error) {
	results := Call(twin, slices.Insert(slices.Clone(args), DeviceAt(twin.Type())-1, reflect.ValueOf(ctx), reflect.ValueOf(dev)))
	err, _ := reflect.TypeAssert[error](results[len(results)-1])
	return results, err
}
