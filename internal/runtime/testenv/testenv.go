// Package testenv decides what a test does when software that it needs is not installed.
package testenv

import (
	"os"
	"testing"
)

// Missing skips the test for want of what. With SINTER_TEST_REQUIRE=1 it fails the test instead,
// so that a machine which should have everything cannot pass by skipping.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("SINTER_TEST_REQUIRE") == "1" {
		t.Fatalf("SINTER_TEST_REQUIRE is set, and this is missing: %s", what)
	} else {
		t.Skipf("missing: %s", what)
	}
}
