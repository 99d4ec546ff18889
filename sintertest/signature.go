package sintertest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/values"
)

func checkPair(plain, twin reflect.Value) error {
	if plain.Kind() != reflect.Func || twin.Kind() != reflect.Func || plain.IsNil() || twin.IsNil() {
		return errors.New("pass a function and then its twin, as in Compare(t, F, FOn, args...)")
	}
	// Go names a method value so. Its receiver could be neither compared nor put back.
	if strings.HasSuffix(runtime.FuncForPC(plain.Pointer()).Name(), "-fm") {
		return errors.New("pass a method as (*T).F and (*T).FOn, or as T.F and T.FOn, with the receiver first among the arguments")
	}
	ins, outs := slices.Collect(twin.Type().Ins()), slices.Collect(plain.Type().Outs())
	if errorType := reflect.TypeFor[error](); len(outs) == 0 || outs[len(outs)-1] != errorType {
		outs = append(outs, errorType)
	}
	at := values.DeviceAt(twin.Type())
	if at < 1 || ins[at-1] != reflect.TypeFor[context.Context]() || !slices.Equal(slices.Delete(ins, at-1, at+1), slices.Collect(plain.Type().Ins())) ||
		!slices.Equal(outs, slices.Collect(twin.Type().Outs())) {
		return fmt.Errorf("a %s is not the twin of a %s; pass F and then FOn", twin.Type(), plain.Type())
	}
	return nil
}

// argumentsFor takes them as a call would, but for the variadic ones, which may also come as one slice.
func argumentsFor(function reflect.Type, args []any) (all []reflect.Value, err error) {
	fixed := function.NumIn()
	if function.IsVariadic() && (len(args) != fixed || reflect.TypeOf(args[fixed-1]) != function.In(fixed-1)) {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && fixed == function.NumIn() {
		return nil, fmt.Errorf("the function is a %s, and the arguments number %d", function, len(args))
	}
	for i, arg := range args {
		t := function.In(min(i, fixed))
		if i >= fixed {
			t = t.Elem()
		}
		v, ok := valueFor(t, arg)
		if all = append(all, v); !ok {
			return nil, fmt.Errorf("argument %d has type %T, want %s", i+1, arg, t)
		}
	}
	if fixed < function.NumIn() {
		all = append(all[:fixed], reflect.Append(reflect.Zero(function.In(fixed)), all[fixed:]...))
	}
	return slices.Clip(all), nil
}

// valueFor also takes nil, and a number that may have been written as an untyped constant.
func valueFor(t reflect.Type, arg any) (reflect.Value, bool) {
	v, own := reflect.ValueOf(arg), reflect.New(t).Elem()
	switch isConstant := v.Kind() == reflect.Int || v.Kind() == reflect.Float64; {
	case arg == nil:
		return own, slices.Contains([]reflect.Kind{reflect.Slice, reflect.Pointer, reflect.Map, reflect.Func, reflect.Interface, reflect.Chan}, t.Kind())
	case v.Type().AssignableTo(t):
		own.Set(v)
		return own, true
	case isConstant && own.CanFloat():
		return v.Convert(t), true
	case isConstant && (own.CanInt() || own.CanUint() && v.Convert(reflect.TypeFor[float64]()).Float() >= 0):
		return v.Convert(t), v.Convert(t).Convert(v.Type()).Equal(v)
	}
	return own, false
}
