// Package shrink reduces a failing program to a small one that fails in the same way.
// A build costs far more than one more program in it, so many edits are tried at once.
package shrink

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/conformance/random/program"
)

// A Judge reports which of some sources still fail.
type Judge func(sources []string) ([]bool, error)

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func (e edit) saves() int { return e.end - e.start - len(e.text) }

func (e edit) overlaps(other edit) bool { return e.start < other.end && other.start < e.end }

type shrinker struct {
	checker *program.Checker
	judge   Judge
	atOnce  int
	source  string
	// harmful holds the edits that lost the failure, by their text and line. They get one more chance at the end.
	harmful map[string]bool
}

// Source returns the smallest failing source that it finds. The judge gets up to atOnce sources at a time.
// After an error, the result is the smallest so far.
func Source(source string, atOnce int, judge Judge) (string, error) {
	checker, err := program.NewChecker()
	if err != nil {
		return source, err
	}
	s := &shrinker{checker: checker, judge: judge, atOnce: atOnce}
	if s.source, err = program.Format(source); err != nil {
		return source, err
	}
	for range 2 {
		s.harmful = map[string]bool{}
		for more := true; more; {
			if more, err = s.round(); err != nil {
				return s.source, err
			}
		}
	}
	return s.source, s.tidy()
}

func (s *shrinker) key(e edit) string {
	lineStart := strings.LastIndexByte(s.source[:e.start], '\n') + 1
	return s.source[lineStart:e.start] + "\x00" + s.source[e.start:e.end] + "\x00" + e.text
}

// round tries the most promising edits one by one, and then those that keep the failure together.
func (s *shrinker) round() (more bool, err error) {
	checked, err := s.checker.Check(s.source)
	if err != nil {
		return false, err
	}
	all := editsOf(s.source, checked)
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Compare(b.saves(), a.saves()) })
	var tried []edit
	var sources []string
	for _, e := range all {
		if len(tried) == s.atOnce {
			break
		} else if s.harmful[s.key(e)] {
			continue
		}
		if source, ok := s.apply(e); ok && !slices.Contains(sources, source) {
			tried, sources = append(tried, e), append(sources, source)
		}
	}
	if len(tried) == 0 {
		return false, nil
	}
	fails, err := s.judge(sources)
	if err != nil {
		return false, err
	}
	var harmless []edit
	for i, e := range tried {
		if !fails[i] {
			s.harmful[s.key(e)] = true
		} else if !slices.ContainsFunc(harmless, e.overlaps) {
			harmless = append(harmless, e)
		}
	}
	return true, s.combine(harmless)
}

// combine makes as many as it can of edits that each keep the failure.
func (s *shrinker) combine(edits []edit) error {
	var together []edit
	var sources []string
	for _, e := range edits {
		if source, ok := s.apply(append(slices.Clip(together), e)...); ok {
			together, sources = append(together, e), append(sources, source)
		}
	}
	if len(sources) == 0 {
		return nil
	}
	best := sources[0]
	if len(sources) > 1 {
		fails, err := s.judge(sources[1:])
		if err != nil {
			return err
		}
		for i, source := range sources[1:] {
			if fails[i] {
				best = source
			}
		}
	}
	s.source = best
	return nil
}

// apply returns the source after edits that do not overlap, if that is shorter and still valid Go.
func (s *shrinker) apply(edits ...edit) (string, bool) {
	source := s.source
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return b.start - a.start }) {
		source = source[:e.start] + e.text + source[e.end:]
	}
	for {
		checked, err := s.checker.Check(source)
		if err == nil {
			source, err = program.Format(source)
			source = strings.ReplaceAll(source, "\n\n\t", "\n\t")
			return source, err == nil && len(source) < len(s.source)
		}
		problem, _ := errors.AsType[types.Error](err)
		unused, ok := unusedDeclaration(checked, problem)
		if !ok {
			return "", false
		}
		source = source[:unused.start] + source[unused.end:]
	}
}

// unusedDeclaration returns the removal of a label or a variable that an edit has left without a use.
func unusedDeclaration(checked program.Checked, problem types.Error) (removal edit, found bool) {
	if !strings.Contains(problem.Msg, "declared and not used") {
		return removal, false
	}
	for n := range ast.Preorder(checked.File) {
		end := n.End()
		switch n := n.(type) {
		case *ast.LabeledStmt:
			end = n.Colon + 1
		case *ast.AssignStmt, *ast.DeclStmt:
		default:
			continue
		}
		if n.Pos() == problem.Pos || n.Pos()+token.Pos(len("var ")) == problem.Pos {
			return edit{start: int(n.Pos() - checked.Start), end: int(end - checked.Start)}, true
		}
	}
	return removal, false
}

var blankUse = regexp.MustCompile(`(?m)^\t+_(, _)* = [\pL\d, ]+\n`)

// tidy drops the lines such as "_ = x" that kept the edits valid, where they are no longer needed.
func (s *shrinker) tidy() error {
	untidy := s.source
	for _, line := range slices.Backward(blankUse.FindAllStringIndex(untidy, -1)) {
		source := s.source[:line[0]] + s.source[line[1]:]
		if _, err := s.checker.Check(source); err == nil {
			s.source = source
		}
	}
	fails, err := s.judge([]string{s.source})
	if err != nil || !fails[0] {
		s.source = untidy
	}
	return err
}
