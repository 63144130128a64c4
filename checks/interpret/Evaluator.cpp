//===- Evaluator.cpp - Runs facts on symbolic values ----------------------===//

#include "interpret/Evaluator.h"
#include "symbolic/Print.h"

using namespace llvm;

namespace pooltidy {

Evaluator::Evaluator(Heap &Here, Workbench &Bench, Activation &Self,
                     unsigned Number, Guide &Ask, Observer &Tell)
    : Machine{.LastStep = Here.Steps + bounds::Steps.Most, .Began = Here.Clock},
      Bench(Bench), Ask(Ask), Tell(Tell), Statements(*this, *this, Here, Self),
      Branches(*this, *this, Here, Self), Loops(*this, *this, Here, Self),
      Coroutines(*this, *this, Here, Self), Memory(*this, *this, Here, Self),
      Variables(*this, *this, Here, Self), Objects(*this, *this, Here, Self),
      Containers(*this, *this, Here, Self), Calls(*this, *this, Here, Self),
      Callables(*this, *this, Here, Self), Primitives(*this, *this, Here, Self),
      Pass(Here.Pass), Number(Number) {}

void Evaluator::trace(const Twine &What, Value Shown) const {
  if (!Bench.Trace)
    return;
  (*Bench.Trace << Pass << " [" << Number << "] ").indent(CallDepth)
      << What << ' ';
  if (Shown)
    print(*Bench.Trace, Shown.Known);
  *Bench.Trace << '\n';
}

} // namespace pooltidy
