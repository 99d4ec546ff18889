// The CUDA dialect.
