package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/emit/gocode"
)

// A Form is a language in which kernels are generated, or "" for none. It is a flag.Value.
type Form string

// Forms lists the names that a Form takes. Those between the first and the last are C, for an instruction set.
func Forms() []string {
	forms := []string{"go"}
	for _, set := range ccode.InstructionSets {
		forms = append(forms, set.Name)
	}
	return append(forms, "gpu")
}

func (f Form) String() string { return string(f) }

// Set accepts one of Forms.
func (f *Form) Set(name string) error {
	if !slices.Contains(Forms(), name) {
		return fmt.Errorf("use one of %s", strings.Join(Forms(), ", "))
	}
	*f = Form(name)
	return nil
}

// code returns a kernel's, or "" if it has none in the form that is asked for.
func (e *explainer) code(k, arranged *emit.Kernel) (code string) {
	sites := &emit.Sites{Fset: e.program.Fset}
	switch set := slices.IndexFunc(ccode.InstructionSets, func(set ccode.InstructionSet) bool { return set.Name == string(e.Form) }); {
	case set >= 0 && k.Launch.Portable == "":
		code = ccode.Definition(e.program.Builder, sites, arranged, ccode.InstructionSets[set], "kernel_"+k.Name())
	case e.Form == "gpu":
		if gpu := ccode.ForGPU(e.program.Builder, sites, k); gpu != nil {
			for _, form := range gpu.Forms {
				code += fmt.Sprintf("/* %s */\n%s\n", form.Name, strings.TrimSpace(form.Source))
			}
		}
	case e.Form != "":
		code = gocode.KernelSource(e.program, k)
	}
	return code
}
