package gpu

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// placed gives each array a mirror on the device.
func placed(t *testing.T, e *Engine, arrays ...[]byte) (mirrors []*mirror) {
	for _, a := range arrays {
		base := unsafe.Pointer(&a[0])
		mirrors = append(mirrors, newMirror(base, spanAt(base, uintptr(len(a))), onHost))
	}
	check(t, e.use(func() { (&space{Engine: e}).place(mirrors) }))
	return mirrors
}

func moveAll(t *testing.T, e *Engine, mirrors []*mirror, move func(*mirror, Span)) {
	check(t, e.use(func() {
		for _, m := range mirrors {
			move(m, m.Span)
		}
		e.transfer.wait()
	}))
}

func noise(n int) []byte {
	content := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return content
}

func TestStagerCarriesPiecesAcrossItsHalves(t *testing.T) {
	want := noise(3*halfBytes + 1000)
	host := slices.Clone(want)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		e, driver := openFake(t, 64<<20)
		if seed%2 == 0 {
			driver.impatient = random
		}
		// Many small pieces meet the end of the first half. The last is longer than both halves.
		cuts := []int{random.IntN(16), halfBytes - 300}
		for range 30 {
			cuts = append(cuts, cuts[len(cuts)-1]+1+random.IntN(24))
		}
		cuts = append(cuts, len(host))
		var arrays [][]byte
		for i, end := range cuts[1:] {
			arrays = append(arrays, host[cuts[i]:end])
		}
		mirrors := placed(t, e, arrays...)
		moveAll(t, e, mirrors, e.transfer.upload)
		for i, m := range mirrors {
			if !bytes.Equal(driver.memory(m.at, len(arrays[i])), arrays[i]) {
				t.Fatalf("seed %d: piece %d is wrong on the device", seed, i)
			}
		}
		clear(host[cuts[0]:])
		if moveAll(t, e, mirrors, e.transfer.download); !bytes.Equal(host, want) {
			t.Fatalf("seed %d: the bytes come back changed", seed)
		}
		if moved := int64(len(host) - cuts[0]); e.BytesIn.Load() != moved || e.BytesOut.Load() != moved {
			t.Errorf("seed %d: %d bytes in and %d out, want %d", seed, e.BytesIn.Load(), e.BytesOut.Load(), moved)
		}
	}
}

func TestStagerPacksScatteredRows(t *testing.T) {
	e, driver := openFake(t, 64<<20)
	want := noise(50_000)
	host := slices.Clone(want)
	var rows [][]byte
	for i := range 1000 {
		rows = append(rows, host[50*i:][:1+i%40])
	}
	mirrors := placed(t, e, rows...)
	moveAll(t, e, mirrors, e.transfer.upload)
	for _, row := range rows {
		clear(row)
	}
	if moveAll(t, e, mirrors, e.transfer.download); !bytes.Equal(host, want) || driver.transfers != 2 {
		t.Errorf("%d transfers, want 2; the rows are intact: %t", driver.transfers, bytes.Equal(host, want))
	}

	// The device's copy of a row that is left out is no padding.
	for i := range host {
		host[i]++
	}
	moveAll(t, e, []*mirror{mirrors[0], mirrors[2]}, e.transfer.upload)
	if got := driver.memory(mirrors[1].at, 2); !bytes.Equal(got, want[50:52]) {
		t.Errorf("the row between two uploads becomes %v, want %v", got, want[50:52])
	}
}

func TestStagerPatchesWordsOnlyForTheDevice(t *testing.T) {
	want := noise(halfBytes + 64)
	// Each start puts the end of the half at another place in a word.
	for start := range wordBytes {
		e, driver := openFake(t, 64<<20)
		host := slices.Clone(want)
		mirrors := placed(t, e, host[start:])
		m, onDevice := mirrors[0], slices.Clone(want)
		m.patches = make([]patch, m.Hi/wordBytes-m.Lo/wordBytes)
		for _, at := range []int{8, halfBytes - 8, halfBytes, halfBytes + 8, halfBytes + 56} {
			m.patches[at/wordBytes] = patch{host: binary.NativeEndian.Uint64(host[at:]), device: uint64(at), set: true}
			binary.NativeEndian.PutUint64(onDevice[at:], uint64(at))
		}
		if moveAll(t, e, mirrors, e.transfer.upload); !bytes.Equal(driver.memory(m.at, len(host)-start), onDevice[start:]) {
			t.Errorf("from byte %d: the device lacks a patch", start)
		}
		clear(host[16 : halfBytes-8])
		if moveAll(t, e, mirrors, e.transfer.download); !bytes.Equal(host, want) {
			t.Errorf("from byte %d: the host does not get its own words back", start)
		}
	}
}
