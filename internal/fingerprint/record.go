// Package fingerprint tells whether the sources of a program are those that its twins were generated from.
//
// The generator writes a Record: a hash of the tokens of each declaration that a twin depends on. The program
// embeds its sources, and Verify hashes them again. Both sides read source with Scan, so they agree.
// Programs link this package, so it has a scanner but no parser.
package fingerprint

// A Record describes the sources of one generated file.
type Record struct {
	// Packages start with the one that holds the twins.
	Packages []Package
	Facts    []Fact
	Twins    []Twin
	// Sites go with the module's table of checks.
	Sites  []Spot
	Layout *Layout
}

// A Package is one that some twin depends on.
type Package struct {
	Path, Name string
	// Module and Release are set if the package was downloaded. Release is path@version, after any replacement.
	// They vouch for a package whose sources are not embedded.
	Module, Release string
	// Tests is set if its _test.go files were compiled.
	Tests bool
}

// An Aspect is the part of a declaration that a fact is about.
type Aspect uint8

// The aspects of a declaration.
const (
	Whole     Aspect = iota
	Signature        // a function without its body
	Directive        // the //sinter: comments above a function
)

// A Fact says what a package-level name, or a method written as Type.Method, stood for.
type Fact struct {
	Package int
	Name    string
	Aspect  Aspect
	// Sum is 0 if nothing had the name.
	Sum uint64
	// Imports lists, as name=path, the packages that the declaration names.
	Imports string
	// Constraint is that of the declaration's file.
	Constraint string
}

// A Twin lists the facts that must still hold for it to run.
type Twin struct {
	Name  string
	Needs []int
	// Platform holds the facts about plain Go that is reached only through files with build constraints.
	// The twin assumes nothing about that code, so they do not matter to a build that chose other files.
	Platform []int
}

// A Spot is a position that comments and formatting do not move. The zero Spot is none.
type Spot struct {
	Fact int
	// Word counts, from 1, the keywords, names and literals of the declaration. The spot is Below lines under that.
	Word, Below int
}

// A Layout holds all of a record that comments and formatting change.
type Layout struct {
	Functions []Lines
	// Unformatted holds, by fact, the sums of the declarations whose tokens gofmt would have changed.
	Unformatted map[int]uint64
}

// Lines say where a compiled function was.
type Lines struct {
	Fact int
	// File is as the generated file's line directives spell it.
	File  string
	First int
	// Words counts the words on each line.
	Words []int
}
