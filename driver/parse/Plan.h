//===- Plan.h - Choosing what one shared header holds -----------*- C++ -*-===//
//
// Only speed depends on this choice: each file is still checked against it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_PLAN_H
#define POOLTIDY_DRIVER_PARSE_PLAN_H

#include "parse/Trace.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

/// Which of the project's own headers a shared header may hold.
enum class Breadth : uint8_t {
  /// Any that several files include.
  Wide,
  /// Those that every file includes ahead of its own code, or none if a file
  /// minds their macros. Hardly any file is refused such a header.
  Narrow
};

/// A file that is to share a header.
struct Sharer {
  size_t Number; ///< Of its command.
  const clang::tooling::CompileCommand *Command;
  TraceIndex Read;
  /// The weight that the best header so far spares it.
  uint64_t Spared = 0;
  /// The files that a header for it must leave out.
  std::vector<Hash> Unfit = {};
  /// A parse has shown that it matters when the project's macros are defined.
  bool MindsMacros = false;
};

class Plan {
public:
  /// Takes the headers that several \p Sharers have, or all of a lone one's, in
  /// the order first seen. The flags are the first one's.
  Plan(llvm::ArrayRef<const Sharer *> Sharers, Breadth Kind);

  const clang::tooling::CompileCommand &command() const { return Command; }
  llvm::ArrayRef<const Sharer *> sharers() const { return Sharers; }
  /// A header that includes them.
  std::string text() const;

  /// Leaves out \p Files and all that includes them. False if that is nothing.
  bool exclude(llvm::ArrayRef<Hash> Files);
  llvm::ArrayRef<Hash> excluded() const { return Excluded; }

  /// Whether a header could repay its building, if it is used \p Times by each.
  bool isPromising(unsigned Times) const;

  /// Drops headers for as long as that makes it better, and gives the trace of
  /// what is left. Nothing if that would serve no file.
  std::optional<Trace> refine(Snapshot &Files);

private:
  struct Merit {
    uint64_t Gain = 0;
    /// The files that do not fit too many of their users, or cost them most.
    std::vector<Hash> Misfits;
  };
  Merit judge(const Trace &Shared) const;

  void choose();
  llvm::DenseSet<Hash> withIncluders(llvm::ArrayRef<Hash> Files) const;
  /// The weight that would be read again if \p Files were left out.
  uint64_t lossWithout(llvm::ArrayRef<Hash> Files,
                       const TraceIndex &Shared) const;
  std::vector<Hash> findUncommon() const;
  /// The weight of what \p File has in common with others, and is not spared.
  uint64_t wanted(const Sharer &File) const;

  llvm::ArrayRef<const Sharer *> Sharers;
  unsigned MinUsers;
  clang::tooling::CompileCommand Command;
  llvm::DenseMap<Hash, unsigned> Users;
  llvm::DenseMap<Hash, llvm::DenseSet<Hash>> Includers;
  std::vector<llvm::StringRef> Prelude;
  std::vector<const TracedFile *> Chosen;
  std::vector<Hash> Excluded;
};

/// What building a header costs, in the weight that it must spare to repay it.
uint64_t costOf(const Trace &Shared);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_PLAN_H
