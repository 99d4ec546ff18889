package members

import (
	"os"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// usualGroups are tested unless the devices are named.
const usualGroups = "opencl:0,1,opencl:0,0,0,cuda:0,1"

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role)
		return
	}
	for variable, value := range map[string]string{devicetest.OnlyVariable: usualGroups, "POCL_DEVICES": "pthread pthread pthread", cudatest.DevicesVariable: "3"} {
		if _, set := os.LookupEnv(variable); !set {
			// It cannot fail for such a name.
			_ = os.Setenv(variable, value)
		}
	}
	os.Exit(m.Run())
}

func hasDevices(dev *sinter.Device) bool { return !strings.HasSuffix(dev.String(), "cpu") }

func eachGroup(t *testing.T, test func(t *testing.T, dev *sinter.Device, members int)) {
	t.Helper()
	for _, name := range devicetest.Groups() {
		devicetest.Each(t, func(t *testing.T, dev *sinter.Device) { test(t, dev, max(strings.Count(name, ",")+1, dev.Ranks())) }, name)
	}
}
