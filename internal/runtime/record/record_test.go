package record

import (
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

func recording(t *testing.T) (track *Track, dir string) {
	dir = t.TempDir()
	t.Setenv(Variable, dir)
	track, err := Open("cpu")
	if err != nil {
		t.Fatal(err)
	}
	return track, dir
}

func readOne(t *testing.T, dir string) *File {
	files, err := Read(dir)
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files, %v", len(files), err)
	}
	return files[0]
}

// axpy reads one array of 800 bytes and updates another.
func axpy() Work {
	module := &launch.Module{Path: "a/b", Sites: []launch.Site{{File: "f.go", Line: 3}, {Package: "c", File: "g.go", Line: 9}}}
	return LaunchOf(module, &launch.Launch{
		Kernel: &launch.Kernel{Rank: 1, Views: []launch.ViewShape{{ElemSize: 8}, {ElemSize: 8, Written: true, Updated: true}}},
		Place:  &launch.Place{Func: "F", At: 1, Loops: []int{2}}, Box: launch.Box{Hi: [launch.MaxRank]int{100}},
		Views: []launch.View{{Hi: 100}, {Hi: 100}}, Bytes: 1600, Flops: 2, Accessed: 32,
	})
}

// Users keep these files, so the one in testdata must stay as it is, and readable.
func TestWhatIsRecordedReadsBackAsVersion1Does(t *testing.T) {
	track, dir := recording(t)
	work := axpy()
	track.SetRank(1, 2)
	track.Add(work, 100, 150)
	track.Add(Other(Upload, 64), 150, 160)
	work.Tiled = true
	track.Add(work, 200, 230)
	want := &File{
		Process: Process{Rank: 1, Ranks: 2},
		Accounts: []Account{
			{Subject{Kind: Kernel, Device: "cpu", Package: "a/b", Func: "F", At: Line{"a/b", "f.go", 3}, Loops: []Line{{"c", "g.go", 9}}}, Totals{2, 1, 80, 4800, 400, 4800 * 1600}},
			{Subject{Kind: Upload, Device: "cpu"}, Totals{Count: 1, Nanoseconds: 10, Bytes: 64}},
		},
		Events: []Event{{0, 100, 150, 2400}, {1, 150, 160, 64}, {0, 200, 230, 2400}},
	}
	for _, dir := range []string{dir, "testdata"} {
		got := readOne(t, dir)
		if got.Host = ""; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", dir, got)
		}
	}
}

func TestTotalsOutlastTheEvents(t *testing.T) {
	track, dir := recording(t)
	work := axpy()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range MaxEvents/4 + 10 {
				track.Add(work, 1, 2)
			}
		})
	}
	group.Wait()
	if f := readOne(t, dir); len(f.Events) != MaxEvents || f.Accounts[0].Count != MaxEvents+40 {
		t.Errorf("%d events, and a count of %d", len(f.Events), f.Accounts[0].Count)
	}
}

func TestRecordingDoesNotAllocate(t *testing.T) {
	track, _ := recording(t)
	work := axpy()
	if n := testing.AllocsPerRun(100, func() { track.End(work, track.Start()) }); n > 0 {
		t.Errorf("%v allocations an event", n)
	}
}

func TestAFileCutInsideAnEntryIsRefused(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "version1"+extension))
	if err != nil {
		t.Fatal(err)
	}
	for _, length := range []int{0, len(heading) - 1, len(heading), len(heading) + 3, len(heading) + 12, len(data) - 1} {
		if _, err := parse(data[:length]); err == nil {
			t.Errorf("%d of %d bytes pass", length, len(data))
		}
	}
}
