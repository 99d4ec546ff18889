package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/sinter-go/sinter/internal/runtime/device"
)

func devicesCommand(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return errMisuse
		}
		text := ""
		for _, status := range device.Survey() {
			text += fmt.Sprintf("%s\t%s\t%s\n", status.Name, map[bool]string{true: "present", false: "absent"}[status.Present], status.Detail)
		}
		return printTable(os.Stdout, text)
	}
}
