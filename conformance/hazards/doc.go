// Package hazards has a test for each kind of wrong answer that compilers of parallel loops are known to give,
// and for each way in which Go differs from the C that it becomes.
//
// A GPU takes long to compile a kernel, so cases share them. Where a function is a chain of loops,
// each loop depends on the one before it in a way of its own, and a wrong value reaches the results.
package hazards
