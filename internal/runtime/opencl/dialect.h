// The OpenCL dialect.
