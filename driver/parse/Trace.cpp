//===- Trace.cpp - What the preprocessor made of each file ----------------===//
//
// One tracer watches both the quick scan and the real parse, so their hashes
// can be compared.
//
//===----------------------------------------------------------------------===//

#include "parse/Trace.h"
#include "parse/Influence.h"
#include "parse/Scan.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace clang;

namespace pooltidy::parse {
namespace {

/// A byte of the project's is dearer, as more of it is bodies that are
/// compiled.
constexpr unsigned ProjectWeight = 3;

class Tracer : public PPCallbacks {
public:
  Tracer(Preprocessor &PP, Trace &Out)
      : PP(PP), Sources(PP.getSourceManager()), Out(Out),
        Macros(Out.Macros.begin(), Out.Macros.end()) {
    PP.setTokenWatcher([this](const Token &Next) { watch(Next); });
  }

private:
  struct Frame {
    OptionalFileEntryRef Entry;
    SourceLocation Start;
    size_t File = 0;
    bool IsSystem = true;
    bool IsFirstVisit = false, HasTokens = false;
    /// It began between two declarations, and has had no #pragma.
    bool StandsAlone = false;
    /// Whether the project's braces around it change what it declares.
    bool IsWrapped = false;
    /// The frame whose text this one's tokens count as: inside braces, a
    /// file is part of its includer.
    size_t Owner = 0;
    Hash Text = 0;
    Influence Outside; ///< Only for a system header.
    size_t LastInclude = 0;
  };

  Hash hashOf(const Token &Next) const {
    if (const IdentifierInfo *Name = Next.getIdentifierInfo())
      return store::hash(Name->getName());
    SmallString<64> Buffer;
    return Next.isLiteral() ? store::hash(PP.getSpelling(Next, Buffer))
                            : Hash(Next.getKind());
  }

  /// A name that __COUNTER__ has made unique serves alike with any number.
  Hash hashWithoutCount(const Token &Next) const {
    const IdentifierInfo *Name = Next.getIdentifierInfo();
    if (!Name || Counts.empty() ||
        !Sources.isWrittenInScratchSpace(
            Sources.getSpellingLoc(Next.getLocation())))
      return hashOf(Next);
    for (const auto [Position, Count] : llvm::enumerate(Counts))
      if (const auto [Stem, Rest] =
              Name->getName().rsplit(std::to_string(Count));
          Stem != Name->getName())
        return mix(mix(store::hash(Stem), Position), store::hash(Rest));
    return hashOf(Next);
  }

  void watch(const Token &Next) {
    if (Frames.empty() || Frames.back().IsSystem || Next.isAnnotation())
      return;
    if (Next.is(tok::eof))
      return finish();
    Frame &Top = Frames.back();
    // Two branches of an #if may have the same tokens, on other lines.
    const SourceLocation Loc = Next.getLocation();
    const Hash Offset =
        Loc.isFileID() ? Loc.getRawEncoding() - Top.Start.getRawEncoding() : 0;
    if (Loc.isFileID())
      Counts.clear();
    Frames[Top.Owner].Text =
        mix(Frames[Top.Owner].Text, hashWithoutCount(Next) + Offset);
    countBraces(Next.getKind());
    ++Clock;
    if (!Top.IsFirstVisit)
      return;
    Span &When = Out.Files[Top.File].When;
    if (!std::exchange(Top.HasTokens, true))
      When.Begin = Clock;
    if (!When.Resumed)
      When.Resumed = Clock;
    When.End = Clock;
  }

  bool isBetweenDeclarations() const {
    return !Braces && llvm::is_contained(
                          {tok::unknown, tok::semi, tok::r_brace}, Previous);
  }

  void countBraces(tok::TokenKind Kind) {
    if (Kind == tok::l_brace) {
      LinkageBraces +=
          Braces == LinkageBraces && Previous == tok::string_literal;
      ++Braces;
    } else if (Kind == tok::r_brace) {
      LinkageBraces = std::min(LinkageBraces, --Braces);
    }
    Previous = Kind;
  }

  bool wraps(const llvm::DenseSet<Hash> &Names) const {
    if (!isInProject())
      return !Frames.empty() && Frames.back().IsWrapped;
    // A header that knows of C++ gives itself the linkage that it needs.
    return Braces != LinkageBraces ||
           (Braces && !Names.contains(store::hash("__cplusplus")) &&
            !Names.contains(store::hash("__BEGIN_DECLS")));
  }

  /// A system header's text stands for all that the project can do to it.
  void enterSystemHeader(Frame &Entered, FileID ID) const {
    const StringRef Source = Sources.getBufferData(ID);
    const llvm::DenseSet<Hash> &Names = namesIn(Source);
    Entered.IsWrapped = wraps(Names);
    Entered.Text = 1 + Entered.IsWrapped;
    Entered.Outside = Influence(Source, Macros);
    if (Entered.IsFirstVisit)
      for (const auto &[Name, Definition] : Out.Given)
        if (const Hash Key = store::hash(Name); Names.contains(Key))
          Out.Files[Entered.File].Flags += mix(Key, Definition);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Frames.empty() && Frames.back().Outside.isOpen())
      Frames.back().Outside.skip(Sources.getFileOffset(Range.getBegin()),
                                 Sources.getFileOffset(Range.getEnd()));
  }

  /// A skipped part includes the conditions that were tested to skip it.
  void tested(const Token &Name) {
    if (!Frames.empty() && Frames.back().Outside.isOpen())
      Frames.back().Outside.use(hashOf(Name));
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (isInProject() && Name.getIdentifierInfo()->isStr("__COUNTER__"))
      Counts.insert(Counts.begin(), PP.getCounterValue());
    if (Frames.size() == 1)
      if (const auto Own = Macros.find(hashOf(Name)); Own != Macros.end())
        Expanded.insert(*Own);
    tested(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    tested(Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    tested(Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    tested(Name);
  }
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &) override {
    tested(Name);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &) override {
    tested(Name);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (!Frames.empty())
      Frames.back().StandsAlone = false;
  }

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      return leave();
    Frame Entered;
    Entered.Entry = Sources.getFileEntryRefForID(ID);
    Entered.Start = Sources.getLocForStartOfFile(ID);
    Entered.IsSystem = !Entered.Entry || SrcMgr::isSystem(Kind);
    Entered.Owner =
        Braces && !Entered.IsSystem ? Frames.back().Owner : Frames.size();
    Entered.StandsAlone = isBetweenDeclarations();
    if (Entered.Entry) {
      const Hash Identity = identify(Sources, ID);
      const auto [Known, IsNew] = Seen.try_emplace(Identity, Out.Files.size());
      Entered.File = Known->second;
      Entered.IsFirstVisit = IsNew;
      if (IsNew) {
        TracedFile &File = Out.Files.emplace_back();
        File.Identity = Identity;
        File.Name = Entered.Entry->getName();
        File.IsSystem = Entered.IsSystem;
        File.Weight =
            Entered.Entry->getSize() * (File.IsSystem ? 1 : ProjectWeight);
        File.When.Begin = File.When.End = ++Clock;
        FirstPaths.try_emplace(Entered.Entry->getUID(), Identity);
      }
      if (Entered.IsSystem)
        enterSystemHeader(Entered, ID);
    }
    Frames.push_back(std::move(Entered));
  }

  void leave() {
    if (Frames.empty())
      return;
    Frame Left = Frames.pop_back_val();
    if (!Left.Entry)
      return;
    Left.Text += Left.Outside.finish();
    TracedFile &File = Out.Files[Left.File];
    if (isGuarded(PP.getHeaderSearchInfo(), *Left.Entry)) {
      File.How = TracedFile::Guarded;
      if (Left.HasTokens || Left.IsSystem)
        File.Guard = guardOf(Left);
    } else {
      // Such a file gets its guard from #import, which means more to MSVC.
      File.How = Left.IsFirstVisit && !Left.IsSystem && Left.StandsAlone &&
                         isBetweenDeclarations() && !PP.getLangOpts().MSVCCompat
                     ? TracedFile::Once
                     : TracedFile::Other;
    }
    if (Left.Text && !llvm::is_contained(File.Texts, Left.Text))
      File.Texts.push_back(Left.Text);
  }

  Hash guardOf(const Frame &Left) const {
    const IdentifierInfo *Macro =
        PP.getHeaderSearchInfo()
            .getFileInfo(*Left.Entry)
            .getControllingMacro(PP.getExternalSource());
    // Unrelated libraries may well choose the same name for a guard.
    if (Left.IsSystem)
      return Macro ? mix(store::hash(Macro->getName()),
                         store::hash(
                             llvm::sys::path::filename(Left.Entry->getName())))
                   : 0;
    return store::hash(
        Macro ? Macro->getName()
              : Sources.getBufferData(Sources.getFileID(Left.Start)));
  }

  void finish() {
    leave();
    Out.Macros.assign(Macros.begin(), Macros.end());
    if (isReplacedInput(Sources)) {
      Expanded.clear();
      for (const IdentifierInfo *Name : llvm::make_first_range(PP.macros()))
        if (const MacroInfo *Macro = PP.getMacroInfo(Name))
          Expanded.emplace(store::hash(Name->getName()), hashOf(*Macro));
    }
    Out.Definitions.assign(Expanded.begin(), Expanded.end());
    for (TracedFile &File : Out.Files)
      File.Spelling = Spellings.lookup(File.Identity);
  }

  /// Gives the file's identity.
  Hash addInclusion(StringRef Written, Hash Manner, OptionalFileEntryRef File) {
    Inclusion Made{mix(Manner, store::hash(Written))};
    if (File) {
      Made.Found = identify(PP.getFileManager(), File->getName());
      const Hash First = FirstPaths.lookup(File->getUID());
      Made.File = First ? First : Made.Found;
    }
    Out.Files[Frames.back().File].Includes.push_back(Made);
    return Made.Found;
  }

  void HasInclude(SourceLocation, StringRef Written, bool IsAngled,
                  OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    if (Frames.empty() || !Frames.back().Entry)
      return;
    addInclusion(Written, IsAngled, File);
    Out.Files[Frames.back().File].Includes.back().File = 0;
  }

  void InclusionDirective(SourceLocation Loc, const Token &Directive,
                          StringRef Written, bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef SearchPath,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File || Frames.empty() || !Frames.back().Entry)
      return;
    Frame &Top = Frames.back();
    const Hash Identity =
        addInclusion(Written, hashOf(Directive) + IsAngled, File);
    Top.LastInclude = Sources.getFileOffset(Loc);
    if (Top.IsFirstVisit) {
      Out.Files[Top.File].When.LastInclude = Top.LastInclude;
      Out.Files[Top.File].When.Resumed = 0;
    }
    if (Top.IsSystem || Braces ||
        Directive.getIdentifierInfo()->getPPKeywordID() != tok::pp_include)
      return;
    // A header is the system's only if it is found on the search path, and only
    // there does a relative name, which __FILE__ gives, stay as it is.
    SmallString<256> Path(Written);
    if (!IsAngled && !SrcMgr::isSystem(Kind) &&
        (llvm::sys::path::is_absolute(File->getName()) ||
         SearchPath == Top.Entry->getDir().getName())) {
      Path = File->getName();
      PP.getFileManager().makeAbsolutePath(Path);
    }
    Spellings.try_emplace(
        Identity, (IsAngled ? "<" + Path + ">" : "\"" + Path + "\"").str());
  }

  bool isInProject() const {
    return !Frames.empty() && !Frames.back().IsSystem;
  }

  /// Whether the macro was the project's until now.
  bool forget(const Token &Name) {
    const Hash Key = hashOf(Name);
    if (!Macros.erase(Key))
      return false;
    for (Frame &Open : Frames)
      if (Open.Outside.isOpen())
        Open.Outside.replace(Key,
                             &Open == &Frames.back()
                                 ? Sources.getFileOffset(Name.getLocation())
                                 : Open.LastInclude);
    return true;
  }

  Hash hashOf(const MacroInfo &Macro) const {
    Hash Definition = 1;
    for (const IdentifierInfo *Parameter : Macro.params())
      Definition = mix(Definition, store::hash(Parameter->getName()));
    for (const Token &Each : Macro.tokens())
      Definition = mix(Definition, hashOf(Each));
    return Definition << 1 | (Macro.isFunctionLike() ? FunctionLike : 0);
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    const MacroInfo &Info = *Macro->getMacroInfo();
    const bool IsInFile = !Frames.empty() && Frames.back().Entry;
    if (IsInFile)
      Out.Files[Frames.back().File].Defines.push_back(hashOf(Name));
    if (!isInProject()) {
      forget(Name);
      if (IsInFile || !Sources.isWrittenInCommandLineFile(Name.getLocation()))
        return;
    }
    // Repeating what the flags or the system have said changes nothing.
    const MacroDirective *Earlier = Macro->getPrevious();
    if (Earlier && Earlier->isDefined() &&
        Earlier->getMacroInfo()->isIdenticalTo(Info, PP,
                                               /*Syntactically=*/false))
      return;
    if (!IsInFile) {
      Out.Given.emplace_back(Name.getIdentifierInfo()->getName(), hashOf(Info));
      return;
    }
    Macros[hashOf(Name)] = hashOf(Info);
    if (Frames.size() == 1 && !Frames.back().HasTokens)
      Out.Prelude.emplace_back(Lexer::getSourceText(
          CharSourceRange::getTokenRange(Info.getDefinitionLoc(),
                                         Info.getDefinitionEndLoc()),
          Sources, PP.getLangOpts()));
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &Was,
                      const MacroDirective *) override {
    // Taking away a macro of the system's or of the flags is a change too.
    if (Was && !forget(Name) && isInProject())
      Macros[hashOf(Name)] = 0;
  }

  Preprocessor &PP;
  SourceManager &Sources;
  Trace &Out;
  llvm::DenseMap<Hash, Hash> Macros;
  std::set<std::pair<Hash, Hash>> Expanded;
  llvm::DenseMap<Hash, size_t> Seen;
  /// By the number that Clang gives a file, however it is reached.
  llvm::DenseMap<unsigned, Hash> FirstPaths;
  llvm::DenseMap<Hash, std::string> Spellings;
  SmallVector<Frame> Frames;
  /// What __COUNTER__ has given in the macro in hand, latest first.
  SmallVector<unsigned, 2> Counts;
  uint64_t Clock = 0;
  /// How many are open, and how many of the outermost follow extern "C".
  int Braces = 0, LinkageBraces = 0;
  tok::TokenKind Previous = tok::unknown;
};

} // namespace

bool isGuarded(HeaderSearch &Headers, FileEntryRef File) {
  return Headers.isFileMultipleIncludeGuarded(File) ||
         Headers.getFileInfo(File).isImport;
}

void record(Preprocessor &PP, Trace &Out) {
  PP.addPPCallbacks(std::make_unique<Tracer>(PP, Out));
}

} // namespace pooltidy::parse
