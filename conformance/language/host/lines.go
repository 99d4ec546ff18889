package host

//sinter:compile
func faultInClosure(n int) (sum int) {
	add := func(by int) {
		for range n % 5 {
			sum++
		}

		sum += by / (n - 1)
		sum += by / (n - 2)
	}
	add(3)
	return sum
}

//sinter:compile
func deferredNil(x []float64) {
	var cleanUp func()
	defer cleanUp()
	clear(x)
}
