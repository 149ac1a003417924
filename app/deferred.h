#pragma once

/// libtorch takes most of a second to load, and longer with CUDA. So the program does not link the code that
/// needs it: that is a module, which the first call of any of its functions loads, on the caller's thread.
namespace restage {

/// Every register that can hold an argument. What lies on the stack stays there in a tail call.
using AnyFunction = void(long, long, long, long, long, long, double, double, double, double, double, double,
                         double, double);

/// Throws Error if the module cannot be loaded.
AnyFunction* deferredFunction(const char* symbol);

}  // namespace restage

#define RESTAGE_DEFER(symbol)                                                                          \
  extern "C" void symbol(long a, long b, long c, long d, long e, long f, double g, double h, double i, \
                         double j, double k, double l, double m, double n) {                           \
    static restage::AnyFunction* const function = restage::deferredFunction(#symbol);                  \
    [[gnu::musttail]] return function(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                       \
  }
