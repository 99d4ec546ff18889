#include "product.h"
#include "graph.h"

static void set_up(long size, long steps) {
  make_graph(size, steps);
  start_product((csr){size, g.start, g.to, g.weight});
}
