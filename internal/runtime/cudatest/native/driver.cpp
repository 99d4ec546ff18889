// The stand-in for libcuda. Its parts form one translation unit, which keeps the build short.
// Each entry point takes its versioned name and its signature from the real cuda.h.
#include "context.h"
#include "device.h"
#include "errors.h"
#include "kernel_checks.h"
#include "launch.h"
#include "memory.h"
#include "module.h"
#include "ordering.h"
#include "peers.h"
#include "transfer.h"
