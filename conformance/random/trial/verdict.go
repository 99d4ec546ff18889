package trial

// A Kind is a way to fail. Shrinking keeps it.
type Kind string

// The ways in which a call can fail.
const (
	WrongValue    Kind = "wrong value"
	StrayWrite    Kind = "stray write"
	FalseError    Kind = "false error"
	MissedFault   Kind = "missed fault"
	WrongFault    Kind = "wrong fault"
	FalseFallback Kind = "false fallback"
	// UnplannedPanic is the generator's mistake: the plain function panics on an input that should be safe.
	UnplannedPanic Kind = "unplanned panic"
)

// A Verdict is the result of a program's calls. Its Kind is "" if all agreed with plain Go.
type Verdict struct {
	Kind           Kind
	Target, Detail string
	Counts
}

// Counts show how much the programs did.
type Counts struct {
	// Calls counts those of twins. Faults are the calls that rightly failed, and Fallbacks those that rightly ran serially.
	Calls, Faults, Fallbacks int64
	Launches, HostLaunches   int64
	// These count programs. One is fused if it makes more launches with fusion off.
	Fused, Faulted, FellBack int64
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Calls += other.Calls
	c.Faults += other.Faults
	c.Fallbacks += other.Fallbacks
	c.Launches += other.Launches
	c.HostLaunches += other.HostLaunches
	c.Fused += other.Fused
	c.Faulted += other.Faulted
	c.FellBack += other.FellBack
}
