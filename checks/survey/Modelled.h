//===- Modelled.h - What a call to a model may do ---------------*- C++ -*-===//
//
// Reads a model's instructions as far as the call's name and its number of
// arguments decide them, so that one model of a whole class says little about
// most of its members.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_MODELLED_H
#define POOLTIDY_SURVEY_MODELLED_H

#include "link/Program.h"
#include "models/Primitives.h"
#include <bitset>

namespace pooltidy {

struct ModelledCall {
  std::bitset<std::size(models::Signatures)> Primitives;
  /// It sleeps once, and leaves it to its caller to test and try again.
  bool BlocksOnce = false;
  /// It assigns to a place other than its result.
  bool Assigns = false;
  /// It lowers a count once it has waited, or raises one and signals.
  bool Steps = false;

  template <class... Ts> bool uses(Ts... Any) const {
    return (Primitives[size_t(Any)] || ...);
  }
  bool waits() const {
    using enum models::Primitive;
    return uses(Block, Drain, Serve);
  }
  bool starts() const {
    using enum models::Primitive;
    return uses(Spawn, Submit, Callback);
  }
  bool invokes() const {
    using enum models::Primitive;
    return uses(Invoke, Forward, Apply, CallMethod);
  }
  bool usesExecutor() const {
    using enum models::Primitive;
    return uses(Executor, RunsOn, Submit, Serve, Help, Drain);
  }
  bool puts() const {
    using enum models::Primitive;
    return uses(Append, Prepend, Entry);
  }
  bool takes() const {
    using enum models::Primitive;
    return uses(PopFront, PopBack, Erase, Swap);
  }
  bool isConcurrent() const {
    using enum models::Primitive;
    return waits() || starts() || usesExecutor() ||
           uses(Signal, Resources, Steal, PerThread);
  }
};

class ModelledCalls {
public:
  /// Nothing, unless \p Called has a model or is one.
  ModelledCall operator[](const Function &Called) const;

private:
  mutable llvm::DenseMap<const Function *, ModelledCall> Known;
};

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_MODELLED_H
