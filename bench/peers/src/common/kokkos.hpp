// forall and sum through Kokkos. Launches carry no label and bodies capture plain pointers, which
// spares each launch a string and the reference counting of views.
#pragma once

#include <Kokkos_Core.hpp>

#include "harness.h"

using Range = Kokkos::RangePolicy<Kokkos::OpenMP, Kokkos::Schedule<Kokkos::Static>, Kokkos::IndexType<long>>;

template <class Body>
void forall(long n, Body body) {
  Kokkos::parallel_for(Range(0, n), body);
}

template <class Term>
double sum(long n, Term term) {
  double total = 0;
  Kokkos::parallel_reduce(Range(0, n), [=](long i, double &partial) { partial += term(i); }, total);
  return total;
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard kokkos;
  return serve(argc, argv, nullptr);
}
