// Package record keeps the timings of a program that runs with SINTER_PROFILE set, and reads them back.
//
// Go runs no code at exit, so each process writes its file as it goes. The file is a line with its version and then
// entries, each a tag, a length and a body, in little-endian. A subject is described once, and its totals are updated in place.
package record

// Variable names the environment variable that holds the folder for the files.
const Variable = "SINTER_PROFILE"

const (
	extension = ".profile"
	// heading is as long as the entries' alignment.
	heading   = "sinter profile 1"
	alignment = 8
	// MaxEvents bounds those that a process keeps for the trace. The totals count all.
	MaxEvents = 200_000
)

// The tags. Zeros end a file.
const (
	processTag uint32 = iota + 1 // a Process, in JSON
	subjectTag                   // Totals, and then a Subject in JSON
	eventTag                     // an Event
)

const (
	entryHeadBytes = 8
	totalsBytes    = 6 * 8
)

// A Kind is a kind of work.
type Kind string

// The kinds.
const (
	Call     Kind = "call" // of a twin
	Kernel   Kind = "kernel"
	Upload   Kind = "upload"
	Download Kind = "download"
	PeerCopy Kind = "copy from a peer" // which is counted, and not timed
	Compile  Kind = "compile"
	Messages Kind = "messages"
	Meeting  Kind = "wait for ranks"
)

// A Process is one that has opened a device. A later entry replaces an earlier one.
type Process struct {
	Host        string
	Rank, Ranks int
}

// A Subject is what some events have in common.
type Subject struct {
	Kind Kind
	// Device is the name of a processor or of one accelerator, or for a call that which was opened.
	Device string
	// Package and Func name the host function of a call or a kernel. The rest is from a kernel's launch.Place.
	Package, Func    string `json:",omitempty"`
	At               Line   `json:",omitzero"`
	Loops            []Line `json:",omitempty"`
	StandsIn, Single bool   `json:",omitempty"`
	// Uncounted is set if the data decides how much the kernel does.
	Uncounted bool `json:",omitempty"`
}

// A Line is one of the user's source. File has no folder.
type Line struct {
	Package string `json:"package"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// Totals are sums over a subject's events.
type Totals struct {
	// Tiled counts those of Count that ran in tiles with their neighbours.
	Count, Tiled, Nanoseconds int64
	// Footprint sums the size of the arrays, each time weighted by the Bytes.
	Bytes, Flops, Footprint float64
}

// An Event is one piece of work. Subjects count from 0 in each file.
type Event struct {
	Subject    int64
	Start, End Time
	Bytes      float64
}
