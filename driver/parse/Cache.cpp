//===- Cache.cpp - What earlier runs have worked out ----------------------===//
//
// An entry keeps the paths that it was made with, and they are translated when
// it is read from a checkout that has moved.
//
//===----------------------------------------------------------------------===//

#include "parse/Cache.h"
#include "Installation.h"
#include "facts/UnitBuilder.h"
#include "models/Catalogue.h"
#include "settings/Paths.h"
#include "store/Archive.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace pooltidy::parse {

/// Translates the first path in \p Text, if it lies under an anchor.
static std::optional<std::string> moved(StringRef Text, const Anchors &From,
                                        const Anchors &To) {
  const size_t Start = Text.find('/');
  for (const auto Anchor : {&Anchors::OwnHeaders, &Anchors::Checkout})
    if (StringRef Rest = Text.substr(Start);
        !(From.*Anchor).empty() && Rest.consume_front(From.*Anchor) &&
        (Rest.empty() || Rest.front() == '/' || Rest.front() == '"')) {
      if (From.*Anchor == To.*Anchor)
        break;
      return (Text.take_front(Start) + To.*Anchor + Rest).str();
    }
  return std::nullopt;
}

Cache::Cache(const ParseOptions &Options)
    : Options(Options), Folder(Options.cacheFolder()) {}

Anchors Cache::anchors(const CompileCommand &Command) const {
  return {Options.checkoutOf(Command.Filename), libraryDirectory()};
}

static Hash identify(const CompileCommand &Command, const Anchors &Here,
                     bool Plain) {
  static const std::string Version =
      POOLTIDY_FACTS_VERSION + clang::getClangFullVersion();
  const Anchors Anywhere{"\1", "\2"};
  store::Writer Key;
  Key(Version, models::builtIns().Digest, Plain);
  for (const char *Variable :
       {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "SDKROOT"})
    Key(sys::Process::GetEnv(Variable).value_or(""));
  Key(moved(Command.Directory, Here, Anywhere).value_or(Command.Directory));
  for (const std::string &Argument : Command.CommandLine)
    Key(moved(Argument, Here, Anywhere).value_or(Argument));
  return store::hash(Key.Bytes);
}

Hash Cache::key(const CompileCommand &Command) const {
  return identify(Command, anchors(Command), Options.Plain);
}

Hash Cache::keyOfFlags(CompileCommand Command) const {
  Command.CommandLine.pop_back();
  return identify(Command, {"", anchors(Command).OwnHeaders}, Options.Plain);
}

std::string Cache::path(Hash Key) const {
  // LLVM's pruning touches only the files with this prefix.
  return Folder + "/llvmcache-" + utohexstr(Key, /*LowerCase=*/true, 16);
}

std::optional<store::Blob> Cache::read(Hash Key) const {
  return isEnabled() ? store::readFile(path(Key), Key) : std::nullopt;
}

void Cache::write(Hash Key, StringRef Bytes) {
  if (!isEnabled() || !Failure.empty())
    return;
  HasGrown = true;
  Failure = toString(store::writeFile(path(Key), Key, Bytes));
}

Error Cache::finish() {
  if (std::exchange(HasGrown, false)) {
    CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.Expiration = std::chrono::days(30);
    Policy.MaxSizeBytes = uint64_t(Options.CacheMegabytes) << 20;
    pruneCache(Folder, Policy);
  }
  if (Failure.empty())
    return Error::success();
  return createStringError("cannot write the cache: " + Failure);
}

static void relocate(facts::Unit &Facts, const Anchors &From,
                     const Anchors &To) {
  const auto Moves = [&](facts::Index I) {
    return moved(Facts.string(I), From, To);
  };
  const auto All = seq<facts::Index>(0, Facts.Strings.size());
  if (From == To || none_of(All, Moves))
    return;
  struct Tables {
    std::vector<char> Text;
    std::vector<facts::Range> Strings;
    std::shared_ptr<const void> Others;
  };
  const auto New = std::make_shared<Tables>();
  for (const facts::Index I : All)
    New->Strings.push_back(facts::UnitBuilder::append(
        New->Text, Moves(I).value_or(Facts.string(I).str())));
  New->Others = std::move(Facts.Storage);
  Facts.Text = New->Text;
  Facts.Strings = New->Strings;
  Facts.Storage = New;
}

std::string Cache::describe(const CompileCommand &Command,
                            ArrayRef<Dependency> Dependencies,
                            const std::optional<facts::Unit> &Facts,
                            StringRef Errors) const {
  std::vector<Entry::Row> Table;
  std::string Paths;
  for (const Dependency &Each : Dependencies) {
    Table.push_back({store::hash(store::encode(Each)), Each.Answer,
                     uint32_t(Paths.size()), uint16_t(Each.Path.size()),
                     Each.Asked});
    Paths += Each.Path;
  }
  const std::string Encoded = Facts ? store::encodeUnit(*Facts) : "";
  return store::encode(Entry{anchors(Command), Table, Paths, Errors, Encoded,
                             store::hash(Encoded)});
}

std::optional<ParsedFile> Cache::restore(const store::Blob &Stored,
                                         const CompileCommand &Command,
                                         Snapshot *Files) {
  const Anchors Now = anchors(Command);
  const std::optional<Entry> Found = store::decode<Entry>(Stored.Bytes);
  // Errors are free text, so their paths cannot be translated.
  if (!Found || (Found->Facts.empty() && Found->Where != Now))
    return std::nullopt;
  const Hash Move =
      Found->Where == Now ? 0 : store::hash(store::encode(Found->Where, Now));
  ParsedFile File;
  for (const Entry::Row &Row : Found->Dependencies) {
    Seen &Known = Rows[Row.Identity ^ Move];
    if (!Known.Holds) {
      const StringRef Then = Found->Paths.substr(Row.PathBegin, Row.PathSize);
      const std::string Path =
          moved(Then, Found->Where, Now).value_or(Then.str());
      const Dependency Each{Path, Dependency::Question(Row.Asked), Row.Answer};
      Known.Holds = Files && Files->holds(Each);
      if (Files && !Known.Holds)
        return std::nullopt;
      if (!Known.Read)
        Known.Read = std::make_shared<store::FileHash>(
            Each.Asked == Dependency::Contents
                ? store::FileHash{absolutePath(Path), Row.Answer}
                : store::FileHash{Path, Row.Answer != 0});
    }
    (Row.Asked == Dependency::Contents ? File.Reads : File.Probes)
        .push_back(Known.Read);
  }
  File.Errors = Found->Errors;
  if (Found->Facts.empty())
    return File;

  File.Facts = store::decodeUnit({Found->Facts, Stored.Owner});
  if (!File.Facts)
    return std::nullopt;
  relocate(*File.Facts, Found->Where, Now);
  File.Digest = Found->Digest ^ Move;
  return File;
}

} // namespace pooltidy::parse
