// forall and sum through RAJA.
#pragma once

#include <RAJA/RAJA.hpp>

#include "harness.h"

using Policy = RAJA::omp_parallel_for_static_exec<>;
using Range = RAJA::TypedRangeSegment<long>;

template <class Body>
void forall(long n, Body body) {
  RAJA::forall<Policy>(Range(0, n), body);
}

// Reduction parameters map to OpenMP's own reductions, which ReduceSum objects do not.
template <class Term>
double sum(long n, Term term) {
  using Partial = RAJA::expt::ValOp<double, RAJA::operators::plus>;
  double total = 0;
  RAJA::forall<Policy>(Range(0, n), RAJA::expt::Reduce<RAJA::operators::plus>(&total),
                       [=](long i, Partial &partial) { partial += term(i); });
  return total;
}

int main(int argc, char **argv) { return serve(argc, argv, nullptr); }
