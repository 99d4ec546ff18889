package members

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

func cylinder(radius, steps int, allocate func(n, m int) [][]float64) func(*oracle.Source) []any {
	return func(s *oracle.Source) []any {
		u, v := allocate(s.N, 700), allocate(s.N, 700)
		fillRows(u, 1)
		return []any{u, v, radius, steps}
	}
}

func rowByRow(n, m int) (rows [][]float64) {
	for range n {
		rows = append(rows, make([]float64, m))
	}
	return rows
}

func TestHalos(t *testing.T) {
	// There are fewer rows than members, then shares that are narrower than the halo, and at last room for trapezoids.
	halos := oracle.Case{Plain: ring, Twin: ringOn, Sizes: []int{1, 2, 3, 10, 17, 400}}
	oracle.CheckOn(t, oracle.Groups(t),
		halos.With("dense", cylinder(4, 5, sinter.Make2[float64])), halos.With("scattered", cylinder(4, 5, rowByRow)),
		halos.With("long", cylinder(1, 140, sinter.Make2[float64])))
}

func TestSharedWrites(t *testing.T) {
	sizes := []int{1, 5, 3000, 30000}
	oracle.CheckOn(t, oracle.Groups(t),
		oracle.Case{Plain: deposit, Twin: depositOn, Sizes: sizes, Args: func(s *oracle.Source) []any {
			return []any{sinter.Make2[int](37, 41), new(int64(5)), s.Perm(s.N)}
		}},
		oracle.Case{Plain: scatter, Twin: scatterOn, Sizes: sizes, Args: func(s *oracle.Source) []any {
			return []any{slices.Repeat([]int16{-1}, 2*s.N), s.Perm(2 * s.N)[:s.N]}
		}},
		oracle.Case{Plain: tickets, Twin: ticketsOn, Sizes: sizes},
		oracle.Case{Plain: walked, Twin: walkedOn, Sizes: sizes, Args: func(s *oracle.Source) []any { return []any{s.N} }})
}

func TestPointersStayWithTheirProcess(t *testing.T) {
	for _, target := range oracle.Groups(t) {
		got := make([]body, 5000)
		for i := range got {
			got[i] = body{name: strings.Repeat("x", i%9), x: float32(noise(i)), partner: new(i)}
		}
		want := slices.Clone(got)
		if drift(want, 3); driftOn(t.Context(), target.Device, got, 3) != nil || !slices.Equal(got, want) {
			t.Errorf("%s differs from plain Go", target.Name)
		}
	}
}

func TestWhatCannotBeSplitIsCounted(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, _ int) {
		if err := ticketsOn(t.Context(), dev, make([]bool, 1<<16)); err != nil || dev.Stats().Unsplit != 1 {
			t.Errorf("%v, %+v", err, dev.Stats())
		}
	})
}

func TestAStencilStepMovesOnlyHalos(t *testing.T) {
	const n, m, radius = 600, 500, 4
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		u, v, want := sinter.Make2[float64](n, m), sinter.Make2[float64](n, m), sinter.Make2[float64](n, m)
		fillRows(u, 0)
		fillRows(want, 0)
		ring(want, sinter.Make2[float64](n, m), radius, 12)
		kept, err := dev.Keep(u, v)
		check := measurer{t, t.Context(), dev, members}
		check.must(err, ringOn(t.Context(), dev, u, v, radius, 2))
		before := dev.Stats()
		for range 5 {
			check.must(ringOn(t.Context(), dev, u, v, radius, 2))
		}
		after := dev.Stats()
		if halos := int64(10 * members * 2 * radius * m * word); after.BytesBetween-before.BytesBetween != halos || after.BytesIn != before.BytesIn || after.BytesOut != before.BytesOut {
			t.Errorf("from %+v to %+v, want %d bytes between members and no others", before, after, halos)
		}

		check.must(kept.PullPart(u[n-1][10:20], u[20:22]))
		part := dev.Stats()
		if moved := part.BytesBetween + part.BytesOut - after.BytesBetween - after.BytesOut; moved == 0 && dev.Ranks() > 1 || moved > int64(members*(10+2*m)*word) {
			t.Errorf("two rows and a little took %d bytes", moved)
		}
		if !slices.Equal(u[n-1][10:20], want[n-1][10:20]) || !reflect.DeepEqual(u[20:22], want[20:22]) {
			t.Error("the part differs from plain Go's")
		}
		if check.must(kept.Release()); !reflect.DeepEqual(u, want) {
			t.Error("the grid differs from plain Go's")
		}
	})
}

func TestPushReplacesWhatTheMembersHold(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		x, y, check := make([]float64, 40000), make([]float64, 40000), measurer{t, t.Context(), dev, members}
		kept, err := dev.Keep(x, y)
		check.must(err, fillOn(t.Context(), dev, x, 1), fillOn(t.Context(), dev, y, 2), kept.Pull())
		slices.Reverse(x)
		check.must(kept.Push())
		sum, err := dotOn(t.Context(), dev, x, y)
		check.must(err, differ(sum, dot(x, y)), saxpyOn(t.Context(), dev, y, x, 0), fillOn(t.Context(), dev, x, 3), dev.Close())
		if fill(y, 3); !slices.Equal(x, y) {
			t.Error("Close has not pulled")
		}
	})
}

func TestSumsHaveTheSameBitsWhereverTheArraysLie(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		x, check := make([]float64, 50001), measurer{t, t.Context(), dev, members}
		random := rand.New(rand.NewPCG(1, 2))
		for i := range x {
			x[i] = random.NormFloat64()
		}
		first, err := dotOn(t.Context(), dev, x, x)
		kept, errKeep := dev.Keep(x)
		// This moves the borders between the members' blocks.
		check.must(err, errKeep, saxpyOn(t.Context(), dev, x[700:], make([]float64, len(x)), 0))
		second, err := dotOn(t.Context(), dev, x, x)
		check.must(err, differ(second, first), kept.Release())
	})
}

func TestArraysThatAreMadeInEachStepDoNotComeBack(t *testing.T) {
	const n, steps = 1 << 20, 24
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		got, err := renewedOn(t.Context(), dev, n, steps)
		if s := dev.Stats(); err != nil || got != renewed(n, steps) || s.BytesBetween+s.BytesOut+s.BytesIn > n {
			t.Errorf("got %d, %v, %+v", got, err, s)
		}
	})
}

func TestMembersOfUnequalSpeed(t *testing.T) {
	t.Setenv(spread.SharesVariable, "3,1,1,1")
	const n = 60000
	eachGroup(t, func(t *testing.T, dev *sinter.Device, members int) {
		check := measurer{t, t.Context(), dev, members}
		o, compare := check.operands(1, n, n)
		defer compare()
		// The first member has three shares, and the others one each.
		owner, want := func(i int) int { return max(i*(members+2)/n-2, 0) }, int64(0)
		for i := range n {
			if owner(i) != owner(n-1-i) {
				want += word
			}
		}
		reverse(o[0].want, o[1].want)
		check.must(differ(check.between(func() error { return reverseOn(t.Context(), dev, o[0].got, o[1].got) }), want))
	})
	t.Setenv(spread.SharesVariable, "fast")
	for _, name := range devicetest.Groups() {
		if _, err := sinter.Open(name); err == nil {
			t.Errorf("%s accepts a share that is no number", name)
		}
	}
}

func TestTheFirstFaultIsReported(t *testing.T) {
	const n = 40000
	for _, target := range oracle.Groups(t) {
		for _, at := range []int{1, n / 2, n - 2} {
			err := failsAtOn(t.Context(), target.Device, make([]float64, n), make([]float64, n), 3, at)
			if failure, ok := errors.AsType[*sinter.PanicError](err); !ok || !slices.Equal(failure.Values, []int64{n + 3, n}) {
				t.Errorf("%s, at %d: %v", target.Name, at, err)
			}
		}
	}
}

// A member that checks a short row must keep to its own columns.
func TestAShortRow(t *testing.T) {
	short := oracle.Case{Plain: squares, Twin: squaresOn, Panics: true, Sizes: []int{2, 3, 4, 5, 6, 7, 8, 9}, Args: func(s *oracle.Source) []any {
		const m = 3000
		in := rowByRow(s.N, m)
		in[s.N-1] = in[s.N-1][:m-1]
		return []any{make([]float64, s.N*m), in, m}
	}}
	oracle.CheckOn(t, oracle.Groups(t), short)
}

// The last member never ends by itself, and under MPI only the first rank's context does.
func TestCancellationReachesEveryMember(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, _ int) {
		for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
			ctx, cancel := context.WithTimeout(t.Context(), delay)
			defer cancel()
			if dev.Rank() > 0 {
				ctx = context.Background()
			}
			if err := spinsOn(ctx, dev, make([]float64, 9000), 8990); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("after %v: %v", delay, err)
			}
		}
		if got, err := heat2On(t.Context(), dev, 100, 2); err != nil || got != heat2(100, 2) {
			t.Errorf("afterwards: %v, %v", got, err)
		}
	})
}

func TestAHostErrorOnOneRankReachesAll(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, _ int) {
		last := dev.Rank() == dev.Ranks()-1
		for failing := range 2 {
			asked := 0
			err := asksOn(t.Context(), dev, make([]float64, 9000), func() bool { asked++; return !last || asked <= failing })
			if err == nil || err.Error() != errRefused.Error() || last && !errors.Is(err, errRefused) {
				t.Errorf("in round %d: %v", failing, err)
			}
		}
		err := asksOn(t.Context(), dev, make([]float64, 9000), func() bool { return []bool{true}[map[bool]int{true: 1}[last]] })
		if failure, ok := errors.AsType[*sinter.PanicError](err); !ok || failure.Op != sinter.Index || failure.File != "members_test.go" {
			t.Errorf("after a panic: %v", err)
		}
	})
}

func TestRanksThatDifferAreTold(t *testing.T) {
	eachGroup(t, func(t *testing.T, dev *sinter.Device, _ int) {
		if dev.Ranks() == 1 {
			return
		}
		ctx, odd, x := t.Context(), dev.Rank()%2, make([]float64, 9000)
		expect := func(err error, words string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), "the ranks make different calls: "+words) {
				t.Errorf("got %v, want %q", err, words)
			}
			if got, err := heat2On(ctx, dev, 100, 2); err != nil || got != heat2(100, 2) {
				t.Errorf("afterwards: %v, %v", got, err)
			}
		}
		const inside = "ranks 0 and 1 call members."
		expect(fillOn(ctx, dev, x[odd:], 0), inside+"fillOn with different arguments")
		expect(fillOn(ctx, dev, x, odd), inside+"fillOn")
		fill(x, odd)
		expect(saxpyOn(ctx, dev, make([]float64, len(x)), x, 1), inside+"saxpyOn")
		_, err := heat2On(ctx, dev, 100, 200*odd)
		expect(err, inside+"heat2On")
		if odd == 0 {
			err = fillOn(ctx, dev, x, 0)
		} else {
			err = sortKeysOn(ctx, dev, x)
		}
		expect(err, "rank 0 calls members.fillOn, and rank 1 calls members.sortKeysOn")
	})
}
