package testenv

import (
	"fmt"
	"strings"
	"testing"
)

type recorder struct {
	testing.TB
	failed, skipped string
}

func (r *recorder) Fatalf(format string, args ...any) { r.failed = fmt.Sprintf(format, args...) }
func (r *recorder) Skipf(format string, args ...any)  { r.skipped = fmt.Sprintf(format, args...) }

func TestMissingSkips(t *testing.T) {
	t.Setenv("SINTER_TEST_REQUIRE", "")
	r := recorder{TB: t}
	Missing(&r, "a widget")
	if r.failed != "" || !strings.Contains(r.skipped, "a widget") {
		t.Errorf("failed with %q, skipped with %q", r.failed, r.skipped)
	}
}

func TestMissingFailsWhenRequired(t *testing.T) {
	t.Setenv("SINTER_TEST_REQUIRE", "1")
	r := recorder{TB: t}
	Missing(&r, "a widget")
	if r.skipped != "" || !strings.Contains(r.failed, "a widget") {
		t.Errorf("failed with %q, skipped with %q", r.failed, r.skipped)
	}
}
