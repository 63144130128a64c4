//===- Sketch.cpp - A solution that is built by hand ----------------------===//

#include "Sketch.h"

namespace pooltidy {

static std::string fileOfManyLines() {
  std::string Text = "void step(); int main() {";
  for (int Line = 0; Line < 64; ++Line)
    Text += "step();\n";
  return Text + "}";
}

Sketch::Sketch()
    : Source(fileOfManyLines()), Code(Source.function("main")),
      Lines(Code.instructions().drop_until([](const facts::Instruction &Each) {
        return Each.Code == facts::Op::Call;
      })),
      All(Source.program(), Options), Solved(All, /*IsLibrary=*/false),
      Make(Solved.Make), Main(start(Solved.Root)) {}

Context &Sketch::nextLine(Context &Within, Context::Kind What) {
  if (Lines.empty())
    llvm::report_fatal_error("the sketch has run out of lines");
  const facts::Instruction *At = &Lines.front();
  Lines = Lines.drop_front();
  return Solved.context(Within, What, &Code, At);
}

Activation &Sketch::start(Context &From) {
  Activation &Made = Activations.emplace_back();
  Made.Start = &Solved.context(From, Context::Start, nullptr, nullptr);
  Made.Signature = Made.Number = Solved.Activations.size();
  Made.Handle = &variable("", *Made.Start);
  Made.HasRun = Made.DidWork = true;
  Solved.Activations.push_back(&Made);
  return Made;
}

Cell &Sketch::variable(llvm::StringRef Name, Context &Made) {
  Cell &Place = Solved.object(&Made, {}, nullptr, Object::Heap);
  Place.Root->Name = Name;
  Place.Root->Made = &Made;
  Place.Plays = &Roles.emplace_back();
  return Place;
}

/// Where the code of \p By stands: in a call that it makes at its start.
static Context &bodyOf(Solution &Solved, Activation &By, Function &Code) {
  return Solved.context(*By.Start, Context::Call, nullptr, nullptr, &Code);
}

Queue &Sketch::pool(llvm::StringRef Name, Term Threads) {
  Queue &Made = Solved.Queues.emplace_back();
  Made.Sized = &nextLine(bodyOf(Solved, Main, Code));
  Made.Place = &variable(Name, *Made.Sized);
  Made.Place->Plays->Work = &Made;
  Made.IsModelled = true;
  Made.Threads = {Threads};
  Made.DeclaredInPass = Solved.Pass;
  return Made;
}

Activation &Sketch::submit(Activation &By, Queue &On, Term Times) {
  Context *Within = &bodyOf(Solved, By, Code);
  if (Times) {
    Within = &nextLine(*Within, Context::Loop);
    Within->Facts->Trips = Times;
  }
  Context &Site = nextLine(*Within);
  Activation &Task = start(Site);
  Task.What = Activation::Task;
  Task.Parent = &By;
  Task.On = &On;
  Task.Submitted = {&Site, Solved.tick()};
  By.Children.push_back(&Task);
  On.Tasks.push_back(&Task);
  return Task;
}

Wait &Sketch::addWait(Activation &By) {
  Wait &Made = By.Waits.emplace_back();
  Made.By = &By;
  Made.Site = Made.Tested = &nextLine(bodyOf(Solved, By, Code));
  Made.Began = Solved.tick();
  Made.Time = Solved.tick();
  return Made;
}

Wait &Sketch::await(Activation &By, Activation &For) {
  Wait &Made = addWait(By);
  Cell &Flag = variable("done", *Made.Site);
  Flag.Plays->Log = std::make_unique<Traffic>();
  Flag.Plays->Log->Pass = Solved.Pass;
  const Write &Sets = Flag.Plays->Log->Now.emplace_back(
      Write{&For, &nextLine(bodyOf(Solved, For, Code)), Activation::Never - 1,
            nullptr, Make.One, nullptr});

  Term Read = Make.fresh(Node::Shared, &Flag,
                         {Make.Zero, Make.choice({Make.Zero, Make.One})});
  Made.Guards = {Make.negate(Read)};
  Made.Conditions = {
      {.Test = Made.Guards[0], .Read = Read, .Releases = {&Sets}}};
  if (For.Parent == &By) {
    For.JoinTime = Made.Time;
    For.JoinSite = Made.Site;
  }
  return Made;
}

Wait &Sketch::loopForEver(Activation &By) {
  Wait &Made = addWait(By);
  Made.What = Wait::Endless;
  return Made;
}

} // namespace pooltidy
