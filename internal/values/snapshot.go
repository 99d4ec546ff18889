package values

import (
	"reflect"
	"slices"
	"unsafe"
)

// A reference identifies what a pointer, a slice or a map leads to.
type reference struct {
	typ    reflect.Type
	at     unsafe.Pointer
	length int
}

func referenceOf(v reflect.Value) reference {
	r := reference{typ: v.Type(), at: v.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	return r
}

// isOpaque reports whether a pointer leads to a file, a test or the like, whose insides are no function's result.
func isOpaque(pointer reflect.Type) bool {
	return slices.Contains([]string{"context", "log", "log/slog", "os", "reflect", "sync", "testing", "time", "github.com/sinter-go/sinter"}, pointer.Elem().PkgPath())
}

// leadsOn reports whether a value of a type may refer to other memory that can change.
func leadsOn(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	case reflect.Array:
		return leadsOn(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if leadsOn(field.Type) {
				return true
			}
		}
	}
	return false
}

// A Snapshot is some values as they once were, with all that they lead to.
type Snapshot struct {
	// Copies share no memory with the values, and are fit only to be compared.
	Copies []reflect.Value

	copied map[reference]reflect.Value
	undo   []func()
}

// Take returns a snapshot.
func Take(all []reflect.Value) *Snapshot {
	s := &Snapshot{copied: map[reference]reflect.Value{}}
	for _, v := range all {
		s.Copies = append(s.Copies, s.copyOf(v))
	}
	return s
}

// Restore puts the contents back where they were. Arrays therefore still overlap as they did, and dense rows are still dense.
func (s *Snapshot) Restore() {
	for _, undo := range s.undo {
		undo()
	}
}

func (s *Snapshot) copyOf(v reflect.Value) reflect.Value {
	own := shallowCopy(v)
	s.detach(own)
	return own
}

func shallowCopy(v reflect.Value) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	return own
}

// Settable returns an addressable value in a form that can be set, also if it is a private field.
func Settable(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

// detach makes v, which is the snapshot's own, lead to copies.
func (s *Snapshot) detach(v reflect.Value) {
	switch kind := v.Kind(); {
	case !leadsOn(v.Type()):
	case kind == reflect.Struct:
		for i := range v.NumField() {
			s.detach(Settable(v.Field(i)))
		}
	case kind == reflect.Array:
		s.detachElements(v)
	case v.IsNil() || kind == reflect.Pointer && isOpaque(v.Type()):
	case kind == reflect.Interface:
		v.Set(s.copyOf(v.Elem()))
	case s.copied[referenceOf(v)].IsValid():
		v.Set(s.copied[referenceOf(v)])
	case kind == reflect.Pointer:
		v.Set(s.copyOfPointer(shallowCopy(v)))
	case kind == reflect.Slice:
		v.Set(s.copyOfSlice(shallowCopy(v)))
	default:
		v.Set(s.copyOfMap(shallowCopy(v)))
	}
}

func (s *Snapshot) detachElements(v reflect.Value) {
	if leadsOn(v.Type().Elem()) {
		for i := range v.Len() {
			s.detach(v.Index(i))
		}
	}
}

func (s *Snapshot) copyOfPointer(p reflect.Value) reflect.Value {
	old, own := shallowCopy(p.Elem()), shallowCopy(p.Elem())
	s.undo = append(s.undo, func() { p.Elem().Set(old) })
	s.copied[referenceOf(p)] = own.Addr()
	s.detach(own)
	return own.Addr()
}

func (s *Snapshot) copyOfSlice(v reflect.Value) reflect.Value {
	clone := func() reflect.Value { return reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v) }
	old := clone()
	own := old
	if leadsOn(v.Type().Elem()) {
		own = clone()
	}
	s.undo = append(s.undo, func() { reflect.Copy(v, old) })
	s.copied[referenceOf(v)] = own
	s.detachElements(own)
	return own
}

func (s *Snapshot) copyOfMap(m reflect.Value) reflect.Value {
	old, own := reflect.MakeMap(m.Type()), reflect.MakeMap(m.Type())
	s.copied[referenceOf(m)] = own
	for key, value := range m.Seq2() {
		old.SetMapIndex(key, value)
		own.SetMapIndex(key, s.copyOf(value))
	}
	s.undo = append(s.undo, func() {
		m.Clear()
		for key, value := range old.Seq2() {
			m.SetMapIndex(key, value)
		}
	})
	return own
}
