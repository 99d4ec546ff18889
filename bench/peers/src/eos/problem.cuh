#include "cuda.cuh"
#include "problem.h"

static struct {
  array density, momentum, energy;
  array pressure, sound_speed;
} device;

static void upload_problem() {
  device.density = upload(problem.density, problem.n);
  device.momentum = upload(problem.momentum, problem.n);
  device.energy = upload(problem.energy, problem.n);
  device.pressure = upload_result(problem.pressure, problem.n);
  device.sound_speed = upload_result(problem.sound_speed, problem.n);
}

static __device__ pair cold_pressure(pair strain) { return {cold_pressure(strain.lo), cold_pressure(strain.hi)}; }
