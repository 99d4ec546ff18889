// What every C program starts from.
#pragma once

#include <omp.h>

#include "harness.h"

// FORALL(i, n) statement: a threaded, vectorised loop.
#define FORALL(i, n) _Pragma("omp parallel for simd schedule(simd : static)") for (long i = 0; i < (n); i++)

int main(int argc, char **argv) { return serve(argc, argv, NULL); }
