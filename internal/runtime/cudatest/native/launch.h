// Checks a launch against the limits of the device and of its kernel, and enqueues it.
#pragma once

#include "memory.h"
#include "module.h"
#include "ordering.h"

inline void check_shape(const Launch &launch, const Function &function) {
  test_driver::Index grid = launch.grid, block = launch.block;
  require_value(grid.x && grid.y && grid.z && block.x && block.y && block.z, "the grid or the block is empty");
  require_value(grid.x <= max_grid_width && grid.y <= max_grid_height && grid.z <= max_grid_height, "the grid is too large");
  require_value(block.x <= max_block_threads && block.y <= max_block_threads && block.z <= max_block_depth &&
                    volume(block) <= max_block_threads,
                "the block is too large for the device");
  require_value(volume(block) <= function.max_threads, "the block is larger than the kernel's __launch_bounds__");
  require_value(launch.shared_bytes <= unsigned(function.max_shared_bytes),
                "the shared memory exceeds the kernel's MAX_DYNAMIC_SHARED_SIZE_BYTES");
}

inline void copy_parameters(Launch &launch, void **parameters) {
  for (int i = 0; i < launch.entry->parameter_count; i++) {
    require_value(parameters && parameters[i], "a kernel parameter is missing");
    launch.parameter_values.emplace_back(static_cast<char *>(parameters[i]), launch.entry->parameter_sizes[i]);
  }
  for (std::string &value : launch.parameter_values) launch.parameters.push_back(value.data());
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
  return in_context([&](Context &context) {
    const Function &function = function_of(context, handle);
    require_value(!(parameters && extra), "both kernelParams and extra are given");
    require(!extra, CUDA_ERROR_NOT_SUPPORTED, "the test driver takes parameters only in kernelParams");
    auto launch = std::make_shared<Launch>(
        Launch{function.entry, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes});
    check_shape(*launch, function);
    copy_parameters(*launch, parameters);
    launch->global_memory = global_memory(context);
    enqueue(context, stream, [launch](GridRunner &grid) { return grid.run(*launch); });
  });
}
