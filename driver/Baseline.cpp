//===- Baseline.cpp - Findings that a project has accepted for now --------===//

#include "Baseline.h"
#include "output/File.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "settings/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace pooltidy;

namespace {

struct BaselineFile {
  FormatVersion<2> Version;
  std::vector<BaselineEntry> Entries;
};

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(BaselineEntry)

template <> struct yaml::MappingTraits<BaselineEntry> {
  static void mapping(IO &Yaml, BaselineEntry &Entry) {
    Yaml.mapRequired("check", Entry.Check);
    Yaml.mapRequired("file", Entry.File);
    Yaml.mapRequired("code", Entry.Code);
    Yaml.mapOptional("pool", Entry.Pool, "");
    Yaml.mapRequired("message", Entry.Message);
  }
};

template <> struct yaml::MappingTraits<BaselineFile> {
  static void mapping(IO &Yaml, BaselineFile &File) {
    Yaml.mapRequired("version", File.Version);
    Yaml.mapRequired("findings", File.Entries);
  }
};

static std::string joinWords(StringRef Text, StringRef Separator) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return join(Words, Separator);
}

static std::string folderOf(StringRef Path) {
  return sys::path::parent_path(absolutePath(Path)).str();
}

BaselineEntry BaselineEntry::of(const Finding &Found, Sources &Text,
                                StringRef Root) {
  const Position &Where = originOf(Found);
  return {Found.Check,
          Where.File.empty() ? "" : validUtf8(relativePath(Where.File, Root)),
          validUtf8(joinWords(Text.line(Where), " ")),
          validUtf8(Found.Warning.Text), validUtf8(Found.Pool.Text)};
}

std::string BaselineEntry::key() const {
  return join_items('\n', Check, File, joinWords(Code, ""));
}

Expected<Baseline> Baseline::read(StringRef Path) {
  BaselineFile File;
  if (Error Failed = readYaml(Path, [&](yaml::Input &Yaml) { Yaml >> File; }))
    return Failed;
  Baseline Result;
  Result.Root = folderOf(Path);
  Result.Entries = std::move(File.Entries);
  Result.CoversWholeFaults = File.Version.Number == 1;
  return Result;
}

Baseline Baseline::of(ArrayRef<Finding> Findings, Sources &Text,
                      StringRef Root) {
  Baseline Result;
  Result.Root = Root;
  for (const Finding &Found : Findings)
    Result.Entries.push_back(BaselineEntry::of(Found, Text, Root));
  return Result;
}

Error Baseline::write(StringRef Path, ArrayRef<Finding> Findings,
                      Sources &Text) {
  BaselineFile File{{}, of(Findings, Text, folderOf(Path)).Entries};
  return writeFile(Path, [&](raw_ostream &OS) {
    yaml::Output Yaml(OS);
    Yaml << File;
  });
}

std::vector<BaselineEntry>
Baseline::subtractFrom(std::vector<Finding> &Findings, Sources &Text) const {
  std::multimap<std::string, const BaselineEntry *> Unused;
  for (const BaselineEntry &Entry : Entries)
    Unused.emplace(Entry.key(), &Entry);

  std::set<std::pair<Position, Remark>> Faults;
  // Where equal lines have several findings, the message tells which are old.
  for (const bool NeedsMessage : {true, false})
    erase_if(Findings, [&](const Finding &Found) {
      const BaselineEntry Own = BaselineEntry::of(Found, Text, Root);
      const auto [First, Last] = Unused.equal_range(Own.key());
      const auto Match = std::find_if(First, Last, [&](const auto &Each) {
        const BaselineEntry &Known = *Each.second;
        return (!NeedsMessage || Known.Message == Own.Message) &&
               (Known.Pool.empty() || Known.Pool == Own.Pool);
      });
      if (Match == Last)
        return false;
      Unused.erase(Match);
      Faults.emplace(originOf(Found), Found.Pool);
      return true;
    });
  if (CoversWholeFaults)
    erase_if(Findings, [&](const Finding &Found) {
      return !Found.Follows.File.empty() &&
             Faults.contains({Found.Follows, Found.Pool});
    });

  std::vector<BaselineEntry> Stale;
  for (const BaselineEntry *Entry : make_second_range(Unused))
    Stale.push_back(*Entry);
  return Stale;
}
