// What every CUDA program starts from.
#pragma once

#include "harness.h"
#include "launch.cuh"
#include "memory.cuh"

int main(int argc, char **argv) { return serve(argc, argv, pull_results); }
