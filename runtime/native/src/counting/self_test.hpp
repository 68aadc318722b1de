// Whether a variant counts the bundle's own scenes here as it did when it was exported.
#pragma once

#include "counting/model.hpp"

namespace edgecount {

// Throws if it does not. `held` is the bytes of the model's budget that are spoken for.
void run_self_test(Model& model, size_t held);

}  // namespace edgecount
