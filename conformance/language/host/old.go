//go:build go1.21

package host

//sinter:compile
func sharedLoopVariables(x []float64) (seen []int) {
	var later []func() int
	var addresses []*int
	for k := 0; k < 3; k++ {
		double(x)
		later = append(later, func() int { return k })
	}
	for _, v := range []int{4, 5} {
		addresses = append(addresses, &v)
	}
	for i := range addresses {
		later = append(later, func() int { return i })
	}
	return []int{later[0](), later[3](), *addresses[0]}
}
