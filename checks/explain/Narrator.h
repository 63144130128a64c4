//===- Narrator.h - Putting the task graph into words -----------*- C++ -*-===//
//
// Chooses the lines of the user's own code that show a step best, and names
// pools and sizes as the user knows them.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXPLAIN_NARRATOR_H
#define POOLTIDY_EXPLAIN_NARRATOR_H

#include "graph/Leases.h"
#include "llvm/ADT/SetVector.h"

namespace pooltidy {

class Narrator {
public:
  Narrator(const TaskGraph &Graph, const std::deque<ResourcePool> &Resources);

  /// The deepest line on the way to \p Site that is not inside a generic
  /// helper, nor deeper than where the way parts from that to \p Other.
  Position place(const Context *Site, const Context *Other = nullptr,
                 const Cell *Machinery = nullptr) const;
  Position place(const Wait &Waited, const Context *Other = nullptr) const;
  Position submitOf(const Activation &Task) const {
    return place(Task.Submitted.Site);
  }
  /// The very line, wherever it is.
  static Position exactly(const Context *Site);

  /// Adds \p Text as a note where \p Task is submitted.
  void addSubmit(Finding &Found, const Activation &Task,
                 const llvm::Twine &Text) const;
  /// Adds a note for each of the user's calls on the way to \p Site.
  void addCalls(Finding &Found, const Context *Site) const;
  /// Adds notes for how \p Route came to lead to \p Pool.
  void addWiring(Finding &Found, const Trail *Route,
                 const Executor &Pool) const;
  /// Adds notes for where \p Pool is made and where its size comes from.
  void addOrigin(Finding &Found, const Executor &Pool) const {
    addOrigin(Found, Pool.Threads, *Pool.Place, Pool.Made, "thread");
  }
  void addOrigin(Finding &Found, const ResourcePool &Pool) const {
    addOrigin(Found, Pool.Capacity, *Pool.Place, Pool.Made, "connection");
  }
  Remark origin(const Size &Given, const Context *Made) const;

  /// "Class::method", without the namespaces.
  static std::string shortName(const Function &Of);
  /// The outermost object that is nothing but \p Place, or a pointer to it.
  static const Cell &wrapperOf(const Cell &Place);
  std::string name(const Cell &Place) const;
  std::string quoted(const Cell &Place) const {
    return "'" + name(Place) + "'";
  }
  /// "'pool' (4 threads)"
  std::string describe(const Executor &Pool) const;
  /// "1 thread", "4 threads" or "an unknown number of threads".
  std::string counted(Term Count, llvm::StringRef Noun) const;
  /// A formula, with \p Unknown for what has no name.
  std::string spell(Term Count, llvm::StringRef Unknown = "n") const;

private:
  /// A line on the way to a site, and the call that it is inside.
  struct Step {
    const Context *Line;
    const Context *Inside;
  };

  static llvm::SmallVector<Step, 8> stepsTo(const Context *Site);
  bool isHelper(const Context *Call, const Cell *Machinery) const;
  bool ownsField(const Cell *Object, const Cell *Awaited) const;
  bool declaresPool(const Context &Call) const;
  bool takesPoolFirst(const Function &Code) const;
  void addOrigin(Finding &Found, const Size &Given, const Cell &Pool,
                 const Context *Made, llvm::StringRef Unit) const;

  const TaskGraph &Graph;
  llvm::SmallSetVector<const Cell *, 8> Pools;
  /// The objects whose methods are generic.
  llvm::SmallPtrSet<const Cell *, 8> Machines;
  /// Those of them that are pools of resources.
  llvm::SmallPtrSet<const Cell *, 4> Lenders;
  /// The starts of tasks that are a turn of a loop of the user's own.
  llvm::SmallPtrSet<const Context *, 8> Turns;
};

/// Adds a note, unless it has no place or is there already.
void addNote(Finding &Found, Position Where, const llvm::Twine &Text);

/// Adds the last note, which says how to fix the fault, at the warning.
void addAdvice(Finding &Found, const llvm::Twine &Text);

} // namespace pooltidy

#endif // POOLTIDY_EXPLAIN_NARRATOR_H
