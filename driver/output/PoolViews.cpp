//===- PoolViews.cpp - A program's pools as a table, JSON or a graph ------===//

#include "output/PoolViews.h"
#include "output/Formats.h"
#include "output/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"
#include <set>

using namespace llvm;

namespace pooltidy {
namespace {

/// Aligned columns under a heading. Prints nothing when it has no rows.
class Table {
public:
  using Row = std::vector<std::string>;

  explicit Table(Row Heading) : Rows{std::move(Heading)} {}
  void add(Row Cells) { Rows.push_back(std::move(Cells)); }

  void print(raw_ostream &OS, ListSeparator &Gap) const {
    if (Rows.size() == 1)
      return;
    std::vector<unsigned> Widths(Rows.front().size());
    for (const Row &Cells : Rows)
      for (auto [Width, Cell] : zip(Widths, Cells))
        Width = std::max(Width, width(Cell));
    OS << Gap;
    for (const Row &Cells : Rows) {
      std::string Line;
      for (const auto [Width, Cell] : zip(Widths, Cells))
        Line += Cell + std::string(Width - width(Cell) + 2, ' ');
      OS << StringRef(Line).rtrim() << '\n';
    }
  }

private:
  static unsigned width(StringRef Cell) {
    const int Columns = sys::unicode::columnWidthUTF8(Cell);
    return Columns < 0 ? Cell.size() : Columns;
  }

  std::vector<Row> Rows;
};

} // namespace

static StringRef verb(PoolUse::Kind What) {
  switch (What) {
  case PoolUse::Submits:
    return "submits";
  case PoolUse::Waits:
    return "waits";
  case PoolUse::Holds:
    return "holds";
  }
  llvm_unreachable("every kind is handled");
}

static std::string sizeOrigin(const Pool &Found) {
  const auto &[Where, Text] = Found.SizeOrigin;
  if (Where.File.empty())
    return Text;
  return Text.empty() ? spell(Where) : Text + ", " + spell(Where);
}

std::vector<Pool> withDistinctNames(std::vector<Pool> Pools) {
  const auto TellApart = [&](auto Describe) {
    StringMap<SmallVector<Pool *>> ByName;
    for (Pool &Found : Pools)
      ByName[Found.Name].push_back(&Found);
    for (const auto &Entry : ByName)
      if (Entry.second.size() > 1)
        for (const auto [Index, Found] : enumerate(Entry.second))
          Found->Name +=
              " (" + Describe(*Found, Index, Entry.second.size()) + ")";
  };
  TellApart([](const Pool &Found, size_t, size_t) {
    return formatv("{0}:{1}", sys::path::filename(Found.Made.File),
                   Found.Made.Line)
        .str();
  });
  // One line can make several.
  TellApart([](const Pool &, size_t Index, size_t Count) {
    return formatv("{0} of {1}", Index + 1, Count).str();
  });
  return Pools;
}

void printPoolTable(const Report &Result, raw_ostream &OS) {
  const std::vector<Pool> Pools = withDistinctNames(Result.Pools);
  Table Executors({"EXECUTOR", "THREADS", "MADE AT", "SIZE FROM"});
  Table Resources(
      {"RESOURCES", "CAPACITY", "Tn", "Cm", "NEEDED", "MADE AT", "SIZE FROM"});
  Table Tasks({"TASKS OF", "SUBMITTED AT"});
  for (const Pool &Found : Pools) {
    if (Found.What == Pool::Executor)
      Executors.add(
          {Found.Name, Found.Size, spell(Found.Made), sizeOrigin(Found)});
    else
      Resources.add({Found.Name, Found.Size, Found.Holders, Found.MostHeld,
                     Found.Needed, spell(Found.Made), sizeOrigin(Found)});
    for (const auto [Index, Task] : enumerate(Found.Tasks))
      Tasks.add({Index == 0 ? Found.Name : "", spell(Task)});
  }

  Table Uses({"USER", "USE", "POOL", ""});
  for (const PoolUse &Use : Result.Uses)
    Uses.add({Use.From == PoolUse::Outside ? OtherThreads.str()
                                           : Pools[Use.From].Name,
              verb(Use.What).str(), Pools[Use.To].Name,
              Use.Faulty ? "FAULTY" : ""});
  Table Sites({"UNDECIDED", "AT", "REASON"});
  for (const Site &Open : undecidedSites(Result))
    Sites.add({noun(Open).str(), spell(Open.Where), Open.Reason});

  ListSeparator Gap("\n");
  for (const Table *Part : {&Executors, &Resources, &Tasks, &Uses, &Sites})
    Part->print(OS, Gap);
}

static json::Value toJSON(const Pool &Found) {
  const bool IsExecutor = Found.What == Pool::Executor;
  json::Object Result{{"kind", IsExecutor ? "executor" : "resources"},
                      {"name", validUtf8(Found.Name)},
                      {"location", Found.Made},
                      {"size", validUtf8(Found.Size)},
                      {"sizeOrigin", Found.SizeOrigin}};
  if (IsExecutor) {
    Result["tasks"] = Found.Tasks;
  } else {
    Result["holders"] = validUtf8(Found.Holders);
    Result["mostHeld"] = validUtf8(Found.MostHeld);
    Result["needed"] = validUtf8(Found.Needed);
  }
  return Result;
}

static json::Value toJSON(const PoolUse &Use) {
  return json::Object{{"from", Use.From == PoolUse::Outside
                                   ? json::Value(nullptr)
                                   : json::Value(Use.From)},
                      {"to", Use.To},
                      {"kind", verb(Use.What)},
                      {"faulty", Use.Faulty}};
}

void printPoolJson(const Report &Result, raw_ostream &OS) {
  const std::vector<Site> Undecided = undecidedSites(Result);
  std::vector<Position> Waits;
  for (const Site &Open : Undecided)
    if (Open.What == Site::Wait)
      Waits.push_back(Open.Where);
  OS << formatv("{0:2}\n",
                json::Value(json::Object{{"version", 1},
                                         {"pools", Result.Pools},
                                         {"uses", Result.Uses},
                                         {"undecided", Undecided},
                                         {"unresolvedWaits", Waits}}));
}

/// A quoted DOT string. DOT::EscapeString is for record labels only.
static std::string label(StringRef Text) {
  std::string Result = "\"";
  for (const char Character : validUtf8(Text)) {
    if (Character == '"' || Character == '\\')
      Result += '\\';
    if (Character == '\n')
      Result += "\\n";
    else if (Character == '&')
      Result += "&amp;";
    else
      Result += Character;
  }
  return Result + '"';
}

std::string describeSize(const Pool &Found) {
  if (Found.What == Pool::Executor)
    return "threads: " + Found.Size;
  return "capacity: " + Found.Size +
         (Found.Needed.empty() ? "" : "\nneeded: " + Found.Needed);
}

std::vector<PoolArrow> arrowsOf(ArrayRef<PoolUse> Uses) {
  std::vector<PoolArrow> Arrows;
  for (const PoolUse &Use : std::set(Uses.begin(), Uses.end())) {
    if (Arrows.empty() || Arrows.back().From != Use.From ||
        Arrows.back().To != Use.To)
      Arrows.push_back({Use.From, Use.To});
    PoolArrow &Arrow = Arrows.back();
    Arrow.Label += (Arrow.Label.empty() ? "" : ", ") + verb(Use.What).str();
    Arrow.Faulty |= Use.Faulty;
  }
  return Arrows;
}

static std::string node(int Index) {
  return Index == PoolUse::Outside ? "outside" : "pool" + std::to_string(Index);
}

void printPoolGraph(const Report &Result, raw_ostream &OS) {
  const std::vector<Pool> Pools = withDistinctNames(Result.Pools);
  OS << "digraph pools {\n"
        "  rankdir=LR\n"
        "  node [fontname=Helvetica, fontsize=11, margin=0.15]\n"
        "  edge [fontname=Helvetica, fontsize=10]\n";
  if (any_of(Result.Uses,
             [](const PoolUse &Use) { return Use.From == PoolUse::Outside; }))
    OS << "  outside [shape=plaintext, label=" << label(OtherThreads) << "]\n";
  for (const auto [Index, Found] : enumerate(Pools))
    OS << formatv("  {0} [shape={1}, label={2}]\n",
                  node(static_cast<int>(Index)),
                  Found.What == Pool::Executor ? "box" : "cylinder",
                  label(Found.Name + "\n" + describeSize(Found)));
  for (const PoolArrow &Arrow : arrowsOf(Result.Uses))
    OS << formatv("  {0} -> {1} [label={2}{3}]\n", node(Arrow.From),
                  node(Arrow.To), label(Arrow.Label),
                  Arrow.Faulty ? ", color=red, fontcolor=red, penwidth=2" : "");
  OS << "}\n";
}

} // namespace pooltidy
