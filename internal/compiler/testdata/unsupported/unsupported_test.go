package unsupported

//sinter:compile // refused: a function in a test file
func inTest() {}
