#include "product.h"

static void set_up(long size, long steps) { start_product(poisson(size)); }
