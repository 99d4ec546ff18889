package hazards

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestValues(t *testing.T) {
	check(t,
		oracle.Case{Plain: copiesAndOrder, Twin: copiesAndOrderOn, Sizes: fewerSizes},
		oracle.Case{Plain: reservedNames, Twin: reservedNamesOn, Sizes: fewerSizes})
}
