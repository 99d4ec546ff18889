package trial

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sinter-go/sinter"
)

// An outcome is what the plain function did.
type outcome struct {
	inside, outside []string
	failure         *sinter.PanicError
}

func texts(values []watched) []string {
	all := make([]string, len(values))
	for i, w := range values {
		all[i] = fmt.Sprint(w.value)
	}
	return all
}

func (p Program) runPlain(in Input) (want outcome) {
	call := &Call{Input: in, seed: p.Seed}
	defer func() {
		if value := recover(); value != nil {
			want.failure = &sinter.PanicError{Message: fmt.Sprint(value)}
			want.failure.File, want.failure.Line = panicSite()
		} else {
			want.inside = texts(call.inside)
		}
		want.outside = texts(call.outside)
	}()
	p.Call(call)
	return want
}

// panicSite returns the innermost frame of the panic under way that is in a program or its library.
func panicSite() (string, int) {
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for {
		if frame, more := frames.Next(); strings.Contains(frame.Function, "/generated.") || !more {
			return filepath.Base(frame.File), frame.Line
		}
	}
}

// compare returns how a twin's call departs from the plain function's, if it does.
func (p Program) compare(got *Call, want outcome) (Kind, string) {
	if d := difference(got.outside, want.outside); d != "" {
		return StrayWrite, d
	}
	failure, failed := errors.AsType[*sinter.PanicError](got.err)
	switch {
	case got.err != nil && (!failed || want.failure == nil):
		return FalseError, got.err.Error()
	case want.failure == nil:
		if d := difference(got.inside, want.inside); d != "" {
			return WrongValue, d
		}
	case !failed:
		return MissedFault, fmt.Sprint("no error, want ", want.failure)
	case !p.SeveralRisks && !got.Uneven && !sameSite(failure, want.failure):
		return WrongFault, fmt.Sprintf("error %v, want %v", failure, want.failure)
	}
	return "", ""
}

// sameSite ignores the numbers in the messages, because any failing iteration may be the one reported.
func sameSite(got, want *sinter.PanicError) bool {
	words := func(message string) string { return message[:strings.IndexAny(message+"[", "[0123456789")] }
	return got.File == want.File && got.Line == want.Line && words(got.Message) == words(want.Message)
}

func difference(got []watched, want []string) string {
	for i, text := range texts(got) {
		if text == want[i] {
			continue
		}
		gotWords, wantWords := strings.Fields(text), strings.Fields(want[i])
		for at := range min(len(gotWords), len(wantWords)) {
			if gotWords[at] != wantWords[at] {
				return fmt.Sprintf("scalar %d of %s is %s, want %s", at, got[i].name, strings.Trim(gotWords[at], "[]{}"), strings.Trim(wantWords[at], "[]{}"))
			}
		}
		return got[i].name + " has another length"
	}
	return ""
}
