package conformance

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestValues(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: structs, Twin: structsOn},
		{Plain: localArrays, Twin: localArraysOn, Sizes: []int{0, 1, 9, 300}},
		{Plain: smallArrays, Twin: smallArraysOn},
		{Plain: copies, Twin: copiesOn},
		{Plain: tuples, Twin: tuplesOn},
		{Plain: pointers, Twin: pointersOn},
		{Plain: swappedLocals, Twin: swappedLocalsOn},
		{Plain: keptAllocations, Twin: keptAllocationsOn, OnHost: true},
		{Plain: linkedLists, Twin: linkedListsOn, OnHost: true, Args: func(s *oracle.Source) []any {
			heads := make([]*node, s.N)
			for i := range heads {
				for range s.IntN(5) {
					heads[i] = &node{float64(s.IntN(9)), heads[i]}
				}
			}
			return []any{floats(s), heads}
		}},
		{Plain: closures, Twin: closuresOn},
		{Plain: globalsAndStrings, Twin: globalsAndStringsOn},
		{Plain: otherPackage, Twin: otherPackageOn},
	}...)
}
