package conflict

// A Site is a place in the user's source: a par loop, or an access inside one.
type Site struct {
	File string
	Line int
	// Source is the text of the line.
	Source string
	Kind   Kind
	// Operator is set for an Update.
	Operator string
	// Size is that of the scalar accessed: 1, 2, 4 or 8.
	Size uintptr
}

// A Kind is what an access does.
type Kind uint8

// The kinds of access.
const (
	Read Kind = iota
	Write
	Update
	AtomicRead
	AtomicUpdate
)

func (k Kind) String() string {
	return [...]string{"read", "write", "update", "atomic read", "atomic update"}[k]
}

func (k Kind) onlyReads() bool { return k == Read || k == AtomicRead }

func (k Kind) isAtomic() bool { return k == AtomicRead || k == AtomicUpdate }

// alike reports whether two sites do the same thing to a scalar, given equal details.
func (s *Site) alike(other *Site) bool {
	return s == other || s.Kind == other.Kind && s.Operator == other.Operator
}

// commute reports whether two accesses of one scalar may come in either order.
func commute(a, b *record) bool {
	p, q := a.site.Kind, b.site.Kind
	return p.onlyReads() && q.onlyReads() || p.isAtomic() && q.isAtomic() || a.site.alike(b.site) && a.detail == b.detail
}
