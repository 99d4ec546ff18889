package ccode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// This file decides which stores go around the caches.

// leastStream, in bytes, makes up for the ends of a row. A line that is only partly streamed stalls for a trip to memory.
const leastStream = 4096

// streamedStores returns the stores that every iteration makes to the next element of an array which is only written.
func (l *laneLoop) streamedStores() []*access {
	if l.kernel.Off.Has(technique.Streaming) || l.windowStores() != nil {
		return nil
	}
	return slices.DeleteFunc(l.rowStores(), func(a *access) bool { return !l.kernel.WriteOnly[l.source(a.Stmt)] })
}

// windowStores returns the stores along rows of the kernel's own arrays. A loop that has some is better off aligned with those,
// which it reads several times over, than with what it could stream.
func (l *laneLoop) windowStores() (own []*access) {
	for _, a := range l.rowStores() {
		if l.kernel.Launch.Processor && a.addr.Root().Op == ir.OpFresh {
			own = append(own, a)
		}
	}
	return own
}

// prefetchStored fetches ahead the lines that such a loop overwrites.
func (v *vectoriser) prefetchStored(a *access, address string) {
	if v.kernel.WriteOnly[v.source(a.Stmt)] && !v.kernel.Off.Has(technique.Prefetch) && v.windowStores() != nil {
		for at := int64(0); at < int64(v.width)*a.stride; at += cacheLine {
			v.Line("if (!cached) __builtin_prefetch(%s + %d);", address, at+prefetchDistance)
		}
	}
}

// decideStreaming lets a row stream if it is long, or made of whole lines.
func (v *vectoriser) decideStreaming(index, hi string) {
	stores := v.streamedStores()
	if len(stores) == 0 || len(stores) > 1 && int64(v.width)*stores[0].t.Size < cacheLine {
		return
	}
	bytes := v.define("u64", fmt.Sprintf("((u64)%s - (u64)%s) * %d", hi, index, stores[0].t.Size))
	worthwhile := fmt.Sprintf("%s >= %d", bytes, leastStream)
	if start := v.addressAt(stores[0], index); start != "" {
		worthwhile += fmt.Sprintf(" || (%s | (u64)%s) %% %d == 0", bytes, start, cacheLine)
	}
	v.streams = v.define("_Bool", "streams && ("+worthwhile+")")
	for _, store := range stores {
		if end := v.addressAt(store, hi); end != "" {
			// What ends the row and begins the next is stored as usual, and later stores wait for that line.
			v.Line("if (RARELY(%s) && %s >= %d) __builtin_prefetch(%s), __builtin_prefetch(%[4]s + %d);", v.streams, bytes, leastStream, end, cacheLine)
		}
	}
}

func (v *vectoriser) mayStream(store ir.Stmt) bool {
	return v.streams != "" && v.kernel.WriteOnly[v.source(store)]
}
