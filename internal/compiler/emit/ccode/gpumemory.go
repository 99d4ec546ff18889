package ccode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// OpenCL 1.2 has no pointer that can point anywhere. A pointer value is therefore an integer: a device
// address, or an offset into its family's memory. It becomes a C pointer only on its way to being used.

// typed is the form of a pointer value as a C pointer.
const typed emit.Form = -3

// A Home is the runtime's: where an array that a kernel makes lives.
type Home uint8

// The homes.
const (
	InKernel Home = iota
	ThreadArena
	GroupArena
	Scratchpad
)

const (
	// maxPrivateBytes is the most that a thread declares for a family. A GPU reserves that much for every thread it can hold.
	maxPrivateBytes = 4096
	// privateOrigin is the offset of a family's first array, which must not look like nil.
	privateOrigin = 16
)

// storage is a family's memory, where that is not global.
type storage struct {
	space, origin string
}

// A local is an array that the kernel makes, with the text of its address and of the bytes that it may take.
type local struct {
	home              Home
	address, capacity string
	number            int
	// used counts the bytes that are taken, if each new array comes after the last.
	used string
}

func sizeOf(b *ir.Builder, s *ir.Alloc) *ir.Value {
	if s.Count == nil {
		return b.Int(s.Elem.Size)
	}
	if s.Count.IsConst() {
		return b.Int(s.Count.Int() * s.Elem.Size)
	}
	return b.Mul(s.Count, b.Int(s.Elem.Size))
}

func (p *gpuPrinter) chooseHomes() {
	p.storage, p.locals = map[*ir.Value]*storage{}, map[*ir.Alloc]*local{}
	for i, alloc := range p.allocs {
		p.locals[alloc] = &local{address: p.argument(), capacity: p.argument(), number: i}
		if alloc.With != nil {
			p.locals[alloc].used = p.variable("u64", "0")
		}
	}
	for _, alloc := range p.allocs {
		family := slices.DeleteFunc(slices.Clone(p.allocs), func(other *ir.Alloc) bool { return p.families.Of(other.Result) != p.families.Of(alloc.Result) })
		if family[0] == alloc {
			p.house(family)
		}
		p.form.Homes = append(p.form.Homes, p.locals[alloc].home)
	}
}

// ofTeam reports whether a team has one such array, and whether all its threads use that.
func (p *gpuPrinter) ofTeam(alloc *ir.Alloc) (one, shared bool) {
	if p.team == nil {
		return false, false
	}
	for s, role := range p.team.Roles {
		if role == analysis.Leader && ir.Any(func(inner *ir.Alloc) bool { return inner == alloc }, s) {
			return true, false
		}
	}
	return p.team.Roles[alloc] != 0, p.team.Roles[alloc] != 0
}

func (p *gpuPrinter) house(family []*ir.Alloc) {
	own := !p.families.IsForeign(family[0].Result)
	private, scratchpad, total := own, own && p.form.Name != Spilled, int64(0)
	for _, alloc := range family {
		one, shared := p.ofTeam(alloc)
		size := sizeOf(p.Builder, alloc)
		private, scratchpad = private && !one && !alloc.OnHeap() && size.IsConst() && size.Bits <= maxPrivateBytes, scratchpad && shared
		total += (size.Int() + 15) &^ 15
	}
	head := p.families.Of(family[0].Result)
	if private = private && total <= maxPrivateBytes; private {
		name := p.NewName()
		p.Line("ALIGNED(16) char %s[%d];", name, max(total, 1))
		p.storage[head] = &storage{"PRIVATE", fmt.Sprintf("%s + (%%s - %d)", name, privateOrigin)}
	} else if scratchpad {
		p.storage[head] = &storage{"LOCAL", "SHARED(%s)"}
	}
	offset := int64(privateOrigin)
	for _, alloc := range family {
		one, _ := p.ofTeam(alloc)
		switch l := p.locals[alloc]; {
		case private:
			l.home, l.address = InKernel, fmt.Sprint(offset)
			offset += (sizeOf(p.Builder, alloc).Int() + 15) &^ 15
		case scratchpad:
			l.home = Scratchpad
		case one:
			l.home, l.address = GroupArena, "arena + GROUP * arena_step + "+l.address
		default:
			l.home, l.address = ThreadArena, fmt.Sprintf("arena + GROUP * arena_step + %s + THREAD * %s", l.address, l.capacity)
		}
	}
}

// alloc clears an array, of which this thread takes the scalars from start by step.
func (p *gpuPrinter) alloc(s *ir.Alloc, start, step string) {
	l, size := p.locals[s], sizeOf(p.Builder, s)
	bytes := cast("u64", p.value(size))
	for _, row := range p.allocs {
		if row.With == s.Result {
			p.Line("%s = 0;", p.locals[row].used)
		}
	}
	needed, address := bytes, l.address
	if s.OnHeap() {
		needed, address = p.placeOnHeap(s, p.define("u64", fmt.Sprintf("%s / 16 * 16 + 16", bytes)))
	}
	if l.home != InKernel {
		p.Braces(fmt.Sprintf("if (RARELY(%s > %s))", needed, l.capacity), func() { p.fail("SITE_OUT_OF_MEMORY", needed, fmt.Sprint(l.number), fmt.Sprint(p.sites.OfAlloc(s))) })
	}
	p.Bind(s.Result, emit.Scalar, p.define("ptr", address))
	// Only bytes may stand in for scalars of several types.
	unit := s.Elem.SoleScalar()
	if unit == nil {
		unit = ir.Uint8
	}
	pointer, i := p.pointerTo(s.Result, unit), p.NewName()
	p.Line("for (u64 %[1]s = %[2]s; %[1]s < %[3]s / %[4]d; %[1]s += %[5]s) (%[6]s)[%[1]s] = 0;", i, start, bytes, unit.Size, step, pointer)
}

// placeOnHeap returns the room that an array's local needs, and its address there: after the others, or in a share that no pointer leads to.
func (p *gpuPrinter) placeOnHeap(s *ir.Alloc, bytes string) (needed, address string) {
	l := p.locals[s]
	if s.With != nil {
		address = p.define("ptr", l.address+" + "+l.used)
		p.Line("%s += %s;", l.used, bytes)
		return l.used, address
	}
	shares := len(s.Avoids) + 1
	share, address := p.define("u64", fmt.Sprintf("%s / %d * 16", l.capacity, 16*shares)), p.variable("ptr", l.address)
	var isHeld []string
	for _, held := range p.values(s.Avoids) {
		isHeld = append(isHeld, fmt.Sprintf("%s - %s < %s", held, address, share))
	}
	p.Line("while (%s) %s += %s;", strings.Join(isHeld, " || "), address, share)
	return p.define("u64", fmt.Sprintf("%s * %d", bytes, shares)), address
}

func (p *gpuPrinter) spaceOf(addr *ir.Value) string {
	if s := p.storage[p.families.Of(addr)]; s != nil {
		return s.space
	}
	if p.form.Name == Privatised && slices.ContainsFunc(p.kernel.Accumulators, func(a emit.Accumulator) bool { return a.Param == addr.Root() }) {
		return "LOCAL"
	}
	return "GLOBAL"
}

// address returns v as a pointer to char.
func (p *gpuPrinter) address(v *ir.Value) string {
	if name := p.Lookup(v, typed); name != "" {
		return name
	}
	var text string
	switch s := p.storage[p.families.Of(v)]; {
	case v.Op == ir.OpField:
		text = fmt.Sprintf("%s + %d", p.address(v.Args[0]), v.Mem.Offset(v.Field()))
	case v.Op.IsAddress():
		text = fmt.Sprintf("%s + (i64)((u64)%s * %d)", p.address(v.Args[0]), p.value(v.Args[1]), v.Mem.Size)
	case s != nil:
		text = fmt.Sprintf(s.origin, p.value(v))
	default:
		text = call("RESOLVE", p.value(v))
	}
	return p.Bind(v, typed, p.define(p.spaceOf(v)+" char *", text))
}

func storedType(t *ir.Type) string {
	if t == ir.Bool {
		return "u8"
	}
	return scalarType(t)
}

func (p *gpuPrinter) pointerTo(addr *ir.Value, t *ir.Type) string {
	return cast(p.spaceOf(addr)+" "+storedType(t)+" *", p.address(addr))
}

func (p *gpuPrinter) cell(addr *ir.Value, t *ir.Type) string { return "*" + p.pointerTo(addr, t) }

func (p *gpuPrinter) load(s *ir.Load) string {
	if s.When != nil {
		return p.value(s.When) + " ? " + p.source(s) + " : 0"
	}
	return p.source(s)
}

func (p *gpuPrinter) source(s *ir.Load) string {
	if p.kernel.Lookups[s.Addr.Root()] > 0 && p.blocking == nil {
		return call("LOOK_UP", storedType(s.Result.Type), p.value(s.Addr), p.nearSource(s))
	}
	return p.nearSource(s)
}

func (p *gpuPrinter) nearSource(s *ir.Load) string {
	if p.spaceOf(s.Addr) == "GLOBAL" && p.isReadOnly(s) && !p.kernel.Off.Has(technique.ReadOnly) {
		return call("READ_ONLY", p.pointerTo(s.Addr, s.Result.Type))
	}
	return p.cell(s.Addr, s.Result.Type)
}

// isReadOnly reports whether nothing in the launch writes what s reads, given that its overlap test has passed.
func (plan *gpuPlan) isReadOnly(s *ir.Load) bool {
	known, ok := plan.readOnly[s]
	if !ok {
		reads := plan.nest.Of(s)
		known = len(reads) > 0 && !slices.ContainsFunc(reads, func(a *analysis.Access) bool { return !plan.nest.ReadOnly(a, plan.views) })
		plan.readOnly[s] = known
	}
	return known
}

// gathers reports whether s is read-only, at an index that the kernel has loaded.
func (plan *gpuPlan) gathers(s *ir.Load) bool {
	isLoaded := func(v *ir.Value) bool {
		load, ok := plan.nest.Defs[v].(*ir.Load)
		return ok && !isTheWay(load)
	}
	for addr := s.Addr; addr.Op.IsAddress(); addr = addr.Args[0] {
		if addr.Op != ir.OpField && addr.Args[1].Contains(isLoaded) {
			return plan.isReadOnly(s)
		}
	}
	return false
}
