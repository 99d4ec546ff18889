#include <math.h>

#include "arrays.h"
#include "dynamic.cuh"

struct point {
  double x, y;
};

struct curve {
  point from, control, to;
};

static std::vector<curve> curves;
static std::vector<long> starts;

static struct {
  curve *curves;
  long *start;
  point *points;
} device;

static void set_up(long size, long) {
  const double tolerance = 5e-5;
  starts.push_back(0);
  for (long i = 0; i < size; i++) {
    const double u = noise(1, i), height = u * u * u * u * u * u;
    curves.push_back({{0, 0}, {0.5, height}, {1, 0}});
    starts.push_back(starts[i] + max((long)ceil(sqrt(sqrt(4 * height * height) / (4 * tolerance))), 1l) + 1);
  }
}

static void print_results(void) {
  std::vector<point> points(starts.back());
  copy_and_wait(points.data(), device.points, starts.back());
  double sum = 0;
  for (long i = 0; i < starts.back(); i++) sum += (points[i].x + 2 * points[i].y) * (1 + noise(0, i));
  print_result(sum);
}

static void allocate_temporaries(void) {
  allow_children();
  device = {upload_elements(curves.data(), curves.size()), upload_elements(starts.data(), starts.size()), device_allocate<point>(starts.back())};
}

KERNEL evaluate(long lo, long hi, curve c, point *points) {
  const long k = index_from(lo);
  if (k >= hi) return;
  const double t = (double)(k - lo) / (double)(hi - lo - 1), a = (1 - t) * (1 - t), b = 2 * t * (1 - t), d = t * t;
  points[k] = {a * c.from.x + b * c.control.x + d * c.to.x, a * c.from.y + b * c.control.y + d * c.to.y};
}

KERNEL tessellate(long lo, long hi, const curve *all, const long *start, point *points) {
  const long i = index_from(lo);
  if (i < hi) LAUNCH_CHILDREN(cudaStreamFireAndForget, evaluate, start[i], start[i + 1], all[i], points);
}

static void run(void) {
  launch_parents(tessellate, curves.size(), device.curves, device.start, device.points);
  synchronise();
}
