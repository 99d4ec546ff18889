// What every portable.cpp starts from. Kokkos and RAJA take the same lambdas, so each workload is
// written once and built against both.
#pragma once

#if defined(USE_KOKKOS)
#include "kokkos.hpp"
#elif defined(USE_RAJA)
#include "raja.hpp"
#else
#error "define USE_KOKKOS or USE_RAJA"
#endif
