package fingerprint

import (
	"go/token"
	"slices"
)

// A Decl declares one package-level name or method.
type Decl struct {
	File *File

	name, receiver string
	tokens         []lexeme
	directive      []string
}

// An Index holds a package's declarations by name. A name has several if build constraints choose between them.
type Index map[string][]*Decl

// IndexOf gathers the declarations of files.
func IndexOf(files []*File) Index {
	index := Index{}
	var methods []*Decl
	for _, f := range files {
		for _, d := range f.decls {
			if d.receiver == "" {
				index[d.name] = append(index[d.name], d)
			} else {
				methods = append(methods, d)
			}
		}
	}
	for _, d := range methods {
		name := index.unalias(d.receiver) + "." + d.name
		index[name] = append(index[name], d)
	}
	return index
}

func (index Index) unalias(name string) string {
	// The bound ends a cycle of aliases.
	for range len(index) {
		if len(index[name]) == 0 {
			break
		}
		tokens := index[name][0].tokens
		target := slices.IndexFunc(tokens[min(3, len(tokens)):], func(l lexeme) bool { return l.kind == token.IDENT })
		if target < 0 || tokens[2].kind != token.ASSIGN {
			break
		}
		name = tokens[3+target].text
	}
	return name
}

// Sum hashes an aspect of d, with FNV-1a. It guards against edits, not against forgery, and is never 0.
func (d *Decl) Sum(aspect Aspect) uint64 {
	sum := uint64(14695981039346656037)
	add := func(text string) {
		for i := range len(text) {
			sum = (sum ^ uint64(text[i])) * 1099511628211
		}
		sum *= 1099511628211
	}
	tokens := d.tokens
	switch aspect {
	case Signature:
		tokens = tokens[:d.body()]
	case Directive:
		tokens = nil
		for _, word := range d.directive {
			add(word)
		}
	}
	for _, l := range tokens {
		add(l.text)
	}
	return max(sum, 1)
}

// body returns where a function's body starts, or its end if it has none.
func (d *Decl) body() int {
	depth := 0
	for i, l := range d.tokens {
		if depth == 0 && l.kind == token.LBRACE && d.tokens[i-1].kind != token.STRUCT && d.tokens[i-1].kind != token.INTERFACE {
			return i
		}
		depth += nesting(l.kind)
	}
	return len(d.tokens)
}

// Words are the tokens that gofmt neither adds nor removes.
func (l lexeme) isWord() bool { return l.kind.IsLiteral() || l.kind.IsKeyword() }

// wordLine returns the line of a word, or that of the last if there are fewer.
func (d *Decl) wordLine(word int) int {
	offset := 0
	for _, l := range d.tokens {
		if l.isWord() && word > 0 {
			offset, word = l.offset, word-1
		}
	}
	return d.File.line(offset)
}

// Lines returns the first line of the function d, and how many words start on each from there.
func (d *Decl) Lines() (first int, words []int) {
	first = d.wordLine(1)
	words = make([]int, d.File.line(d.tokens[len(d.tokens)-1].offset)-first+1)
	for _, l := range d.tokens {
		if l.isWord() {
			words[d.File.line(l.offset)-first]++
		}
	}
	return first, words
}

// Spot returns the spot in the function d of a line and column. Its Fact is for the caller to fill in.
func (d *Decl) Spot(line, column int) Spot {
	if line < d.wordLine(1) || line > d.File.line(d.tokens[len(d.tokens)-1].offset) {
		return Spot{}
	}
	offset := d.File.lines.Offset(d.File.lines.LineStart(line)) + column - 1
	word, afterOperand := 0, false
	for _, l := range d.tokens {
		if l.offset >= offset {
			// An operator shares its line with the operand before it, and anything else with what follows.
			if l.isWord() || !afterOperand && nesting(l.kind) >= 0 {
				word++
			}
			break
		}
		if afterOperand = l.isWord() || nesting(l.kind) < 0; l.isWord() {
			word++
		}
	}
	return Spot{Word: word, Below: line - d.wordLine(word)}
}
