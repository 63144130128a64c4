//===- Sketch.h - A solution that is built by hand --------------*- C++ -*-===//
//
// Lets the graph and the rules be tested with no solver. Things happen in the
// order of the calls, and each is on the next line of an imaginary file.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_TEST_UNIT_SKETCH_H
#define POOLTIDY_TEST_UNIT_SKETCH_H

#include "Snippet.h"
#include "solution/Solution.h"

namespace pooltidy {

class Sketch {
public:
  Sketch();

  /// A library's executor, with no limit for -1 threads.
  Queue &pool(llvm::StringRef Name, Term Threads);
  Queue &pool(llvm::StringRef Name, int Threads) {
    return pool(Name, Make.integer(Threads));
  }
  /// \p By submits a task, in a loop if \p Times is given.
  Activation &submit(Activation &By, Queue &On, Term Times = nullptr);
  Activation &submit(Activation &By, Queue &On, int Times) {
    return submit(By, On, Make.integer(Times));
  }
  /// \p By blocks on a flag that only \p For sets.
  Wait &await(Activation &By, Activation &For);
  /// \p By keeps its thread for ever.
  Wait &loopForEver(Activation &By);

  static unsigned lineOf(const Event &Happened) {
    return Happened.Site->position().Line;
  }

private:
  Context &nextLine(Context &Within, Context::Kind What = Context::Site);
  Activation &start(Context &From);
  Cell &variable(llvm::StringRef Name, Context &Made);
  Wait &addWait(Activation &By);

  Snippet Source;
  Function &Code;
  llvm::ArrayRef<facts::Instruction> Lines;
  AnalysisOptions Options;
  Universe All;
  std::deque<Activation> Activations;
  std::deque<Role> Roles;

public:
  Solution Solved;
  Terms &Make;
  Activation &Main;
};

} // namespace pooltidy

#endif // POOLTIDY_TEST_UNIT_SKETCH_H
