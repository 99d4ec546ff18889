// How a kernel's source travels from the NVRTC shim to the test driver.
#pragma once
