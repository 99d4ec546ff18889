package ensemble

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var someResults = []Result{
	{Instance: 1, Args: []string{"a b"}, Finished: true, Seconds: 1.5, Resumed: true},
	{Instance: 2, Args: []string{"-n", "2"}, Finished: true, Status: 137, Signal: "killed"},
	{Instance: 3}, {Instance: 4},
}

func TestProgressLeavesOutWhatRanBefore(t *testing.T) {
	const want = "[############............] 2/4, 1 failed, about 20s left"
	if got := describeProgress(countResults(someResults), 10*time.Second); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheBarIsErasedAtTheEnd(t *testing.T) {
	var terminal strings.Builder
	newProgress(&terminal, someResults).close()
	if got := terminal.String(); !strings.Contains(got, "2/4") || !strings.HasSuffix(got, eraseLine) {
		t.Errorf("the terminal got %q", got)
	}
}

func TestSummaryOfManyListsOnlyFailures(t *testing.T) {
	s := Summary{Device: "cpu", Instances: someResults}
	want := `instance  status  seconds  arguments
1         ok      1.500    'a b'
2         killed  0.000    -n 2
1 of 4 instances succeeded, 1 failed, 2 did not finish, 1 had run before; 0.00 s on cpu
`
	if got := s.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	s.Instances = append(slices.Repeat(someResults[:1], mostListed), someResults[1])
	if got := s.String(); strings.Count(got, "\n") != 3 || !strings.Contains(got, "killed") {
		t.Errorf("got\n%s", got)
	}
}
