//===- Plan.cpp - Choosing what one shared header holds -------------------===//
//
// Starts from all that is common, and drops what turns out not to fit.
//
//===----------------------------------------------------------------------===//

#include "parse/Plan.h"
#include "Flags.h"
#include "parse/Fit.h"
#include "parse/Scan.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy::parse {

/// A header stays while it keeps its text for three of every four users.
constexpr unsigned UsersPerMisfit = 4;
/// Besides being parsed, a shared header is written, and each user reads it.
constexpr unsigned ParsesPerBuild = 2;
/// A header that is read again also repeats its instantiations, which no weight
/// shows.
constexpr unsigned RereadingMargin = 4;
constexpr unsigned MaxScans = 8;

uint64_t costOf(const Trace &Shared) {
  uint64_t Sum = 0;
  for (const TracedFile &File : drop_begin(Shared.Files))
    Sum += File.Weight;
  return ParsesPerBuild * Sum;
}

/// A library's header does even without a guard, but not its definitions.
static bool bearsRepeating(const TracedFile &File) {
  return File.IsSystem && (sys::path::extension(File.Name).empty() ||
                           sys::path::extension(File.Name).starts_with(".h"));
}

Plan::Plan(ArrayRef<const Sharer *> Sharers, Breadth Kind)
    : Sharers(Sharers), MinUsers(Sharers.size() == 1 ? 1 : 2),
      Command(*Sharers.front()->Command) {
  for (const Sharer *Each : Sharers) {
    addSearchPaths(*Each->Command, Command);
    for (const TracedFile &File : Each->Read.Files) {
      ++Users[File.Identity];
      for (const Inclusion &Included : File.Includes)
        Includers[Included.File].insert(File.Identity);
    }
  }
  // Sources configure headers too, as with _GNU_SOURCE.
  for (const std::string &Macro : Sharers.front()->Read.Whole.Prelude)
    if (count_if(Sharers, [&](const Sharer *Each) {
          return is_contained(Each->Read.Whole.Prelude, Macro);
        }) >= MinUsers)
      Prelude.push_back(Macro);
  choose();
  if (Kind == Breadth::Narrow)
    exclude(findUncommon());
}

void Plan::choose() {
  std::vector<Hash> Unfit;
  DenseSet<Hash> Taken, Repeated;
  DenseMap<Hash, const Sharer *> Guards;
  for (const Sharer *Each : Sharers) {
    append_range(Unfit, Each->Unfit);
    Unfit.push_back(Each->Read.Files.front().Identity);
    for (const TracedFile &File : Each->Read.Files) {
      if (File.How == TracedFile::Other && !File.Texts.empty())
        Repeated.insert(File.Identity);
      if (Users.lookup(File.Identity) < MinUsers || File.Spelling.empty() ||
          (File.How == TracedFile::Other && !bearsRepeating(File)) ||
          !Taken.insert(File.Identity).second)
        continue;
      Chosen.push_back(&File);
      // Two paths to one header cannot both be taken.
      if (File.Guard &&
          Guards.try_emplace(File.Guard, Each).first->second != Each)
        Unfit.push_back(File.Identity);
    }
  }
  std::erase_if(Chosen, [&](const TracedFile *File) {
    return !File->IsSystem && Repeated.contains(File->Identity);
  });
  exclude(Unfit);
}

std::vector<Hash> Plan::findUncommon() const {
  std::vector<Hash> Found;
  for (const Sharer *Each : Sharers) {
    const Span &Own = Each->Read.Files.front().When;
    for (const TracedFile &File : Each->Read.Files)
      if (!File.IsSystem &&
          (Each->MindsMacros ||
           (!File.Texts.empty() &&
            (Users.lookup(File.Identity) < Sharers.size() ||
             (Own.Begin != Own.End && File.When.End > Own.Begin)))))
        Found.push_back(File.Identity);
  }
  return Found;
}

std::string Plan::text() const {
  std::string Text;
  for (const StringRef Macro : Prelude)
    Text += ("#define " + Macro + "\n").str();
  for (const TracedFile *File : Chosen)
    Text +=
        (File->How == TracedFile::Once && !File->Texts.empty() ? "#import "
                                                               : "#include ") +
        File->Spelling + "\n";
  return Text;
}

DenseSet<Hash> Plan::withIncluders(ArrayRef<Hash> Files) const {
  DenseSet<Hash> All;
  for (SmallVector<Hash> Unseen(Files); !Unseen.empty();)
    if (const Hash File = Unseen.pop_back_val();
        File && All.insert(File).second)
      append_range(Unseen, Includers.lookup(File));
  return All;
}

bool Plan::exclude(ArrayRef<Hash> Files) {
  const DenseSet<Hash> Gone = withIncluders(Files);
  append_range(Excluded, Gone);
  return std::erase_if(Chosen, [&](const TracedFile *File) {
           return Gone.contains(File->Identity);
         }) != 0;
}

uint64_t Plan::wanted(const Sharer &File) const {
  uint64_t Sum = 0;
  for (const TracedFile &Each : drop_begin(File.Read.Files))
    if (Users.lookup(Each.Identity) >= MinUsers)
      Sum += Each.Weight;
  return Sum - std::min(Sum, File.Spared);
}

bool Plan::isPromising(unsigned Times) const {
  uint64_t Wanted = 0, Smallest = UINT64_MAX;
  for (const Sharer *Each : Sharers) {
    const uint64_t Own = wanted(*Each);
    Wanted += Own;
    Smallest = std::min(Smallest, Own + Each->Spared);
  }
  return !Chosen.empty() && Times * Wanted > ParsesPerBuild * Smallest;
}

uint64_t Plan::lossWithout(ArrayRef<Hash> Files,
                           const TraceIndex &Shared) const {
  uint64_t Sum = 0;
  for (const Hash Identity : withIncluders(Files))
    if (const TracedFile *File = Shared.find(Identity))
      Sum += File->Weight * Users.lookup(Identity);
  return Sum;
}

Plan::Merit Plan::judge(const Trace &Shared) const {
  const TraceIndex Together(Shared);
  Merit Result;
  uint64_t Refused = 0;
  MapVector<Hash, unsigned> Changes;
  for (const Sharer *Each : Sharers) {
    std::vector<Hash> Found;
    for (const Misfit &Changed : findMisfits(Each->Read, Together))
      ++Changes[Found.emplace_back(Changed.File->Identity)];
    if (Found.empty()) {
      Result.Gain +=
          std::max(weightSpared(Each->Read, Together), Each->Spared) -
          Each->Spared;
      continue;
    }
    Refused += wanted(*Each);
    // Even one file is worth a header that the others can cheaply read again.
    if (RereadingMargin * lossWithout(Found, Together) < wanted(*Each))
      append_range(Result.Misfits, Found);
  }
  // Those that are refused may yet get a header of their own.
  Refused -= std::min(Refused, costOf(Shared));
  Result.Gain += std::min(Result.Gain, Refused / 2);
  for (const auto &[File, Count] : Changes)
    if (Count * UsersPerMisfit > Users.lookup(File))
      Result.Misfits.push_back(File);
  return Result;
}

std::optional<Trace> Plan::refine(Snapshot &Files) {
  std::optional<Trace> Best;
  uint64_t BestGain = 0;
  Plan Next = *this;
  for (unsigned Scans = 0; Scans < MaxScans && !Next.Chosen.empty(); ++Scans) {
    const std::string Text = Next.text();
    Frontend Clang(Command, Files);
    Clang.replaceInput(Text);
    std::optional<Trace> Read = scan(Clang);
    const Merit Fit = Read ? Next.judge(*Read) : Merit{0, Clang.Culprits};
    if (Fit.Gain > BestGain) {
      BestGain = Fit.Gain;
      Best = std::move(Read);
      *this = Next;
    }
    if (!Next.exclude(Fit.Misfits))
      break;
  }
  return Best;
}

} // namespace pooltidy::parse
