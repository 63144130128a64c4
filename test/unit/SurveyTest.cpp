//===- SurveyTest.cpp - The survey of small programs ----------------------===//

#include "survey/Survey.h"
#include "Snippet.h"
#include "gtest/gtest.h"
#include <set>

namespace pooltidy {
namespace {

using Names = std::set<std::string>;

/// Leaves out the library's functions.
template <class Range> Names namesOf(const Range &Functions) {
  Names Found;
  for (const Function *Each : Functions)
    if (!Each->Model)
      Found.insert(Each->Name.str());
  return Found;
}

class SurveyOf : public testing::Test {
protected:
  void survey(llvm::StringRef Code) {
    Map.emplace(Source.emplace(Code).program());
  }

  Function &function(llvm::StringRef Name) const {
    return Source->function(Name);
  }

  Region region(llvm::StringRef Name) const {
    Region Found;
    Map->Writes.forEachRegion([&](Region Each) {
      if (nameOf(Each) == Name)
        Found = Each;
    });
    EXPECT_FALSE(Found.isNull()) << Name.str();
    return Found;
  }

  template <class Range> Names namesAt(const Range &Vertices) const {
    Names Found;
    for (const CallGraph::Vertex Each : Vertices)
      if (const Function *Code = Map->Calls.functionAt(Each))
        Found.insert(Code->Name.str());
    return Found;
  }

  Names linked(llvm::StringRef From, CallGraph::Link Wanted) const {
    std::vector<CallGraph::Vertex> Found;
    for (const auto [To, How] : Map->Calls.callees(Map->Calls[function(From)]))
      if (How == Wanted)
        Found.push_back(To);
    return namesAt(Found);
  }

  const WaitSite *waitIn(llvm::StringRef Name) const {
    const auto Found = llvm::find_if(Map->Waits, [&](const WaitSite &Each) {
      return Each.In->Name == Name;
    });
    return Found == Map->Waits.end() ? nullptr : &*Found;
  }

  std::optional<Snippet> Source;
  std::optional<Survey> Map;
};

TEST_F(SurveyOf, VirtualCallsGoToEveryImplementationOfTheirMethod) {
  survey(R"(
    struct Shape { virtual void draw() = 0; virtual void hide() {} };
    struct Disc : Shape { void draw() override {} };
    struct Ring : Disc { void draw() override {} };
    struct Card { virtual void draw() {} };
    void paint(Shape &shape) { shape.draw(); }
    int main() { Disc disc; Ring ring; Card card; paint(disc); })");
  EXPECT_EQ(linked("paint", CallGraph::Calls),
            (Names{"Disc::draw", "Ring::draw"}));
  EXPECT_EQ(linked("Ring::Ring", CallGraph::Makes), Names{"Ring::draw"});
}

TEST_F(SurveyOf, StoredCallbacksAreKeptApartByField) {
  survey(R"(
    using Hook = void (*)();
    struct Door { Hook opened, closed; };
    void greet() {} void chime() {} void lock() {}
    Hook same(Hook given) { return given; }
    void wire(Door &front, Door &back) {
      front.opened = greet;
      back.opened = same(chime);
      front.closed = lock;
    }
    void open(Door &door) { door.opened(); }
    void close(Door &door) { door.closed(); })");
  EXPECT_EQ(linked("open", CallGraph::Calls), (Names{"chime", "greet"}));
  EXPECT_EQ(linked("close", CallGraph::Calls), Names{"lock"});
  EXPECT_EQ(linked("wire", CallGraph::Calls), Names{"same"});
  EXPECT_EQ(linked("wire", CallGraph::Names),
            (Names{"chime", "greet", "lock"}));
}

TEST_F(SurveyOf, WhatIsHandedOverDoesNotMakeItsGiverWait) {
  survey(R"(
    #include <semaphore.h>
    sem_t ready;
    void later(void (*)());
    void sleeper() { sem_wait(&ready); }
    void caller() { sleeper(); }
    void giver() { later(caller); })");
  EXPECT_EQ(linked("giver", CallGraph::Hands), Names{"caller"});
  EXPECT_TRUE(Map->mayWait(function("caller")));
  EXPECT_FALSE(Map->mayWait(function("giver")));
}

TEST_F(SurveyOf, AHandlerStopsAnExceptionUnlessItThrowsAgain) {
  survey(R"(
    void fail() { throw 1; }
    void pass() { fail(); }
    void shield() { try { pass(); } catch (...) {} }
    void behind() { shield(); }
    void relay() { try { pass(); } catch (...) { throw; } }
    void after() { try { pass(); } catch (...) {} fail(); })");
  for (const char *Name : {"fail", "pass", "relay", "after"})
    EXPECT_TRUE(Map->mayThrow(function(Name))) << Name;
  for (const char *Name : {"shield", "behind"})
    EXPECT_FALSE(Map->mayThrow(function(Name))) << Name;
}

TEST_F(SurveyOf, EntriesAreWhatIsVisibleAndNoMainReaches) {
  survey(R"(
    static void helper() {}
    void used() {}
    void exported() { helper(); }
    int main() { used(); })");
  EXPECT_EQ(namesOf(Map->Mains), Names{"main"});
  EXPECT_EQ(namesOf(Map->Entries), Names{"exported"});
  EXPECT_TRUE(Map->isLive(function("helper")));
}

TEST_F(SurveyOf, EffectsTellWritersFromBuildersAndReaders) {
  survey(R"(
    struct Box {
      Box();
      void grow();
      int size() const;
      int width, height;
    };
    Box::Box() : width(1), height(1) {}
    void Box::grow() { ++width; }
    int Box::size() const { return width * height; }
    int total;
    void bump(int &number) { ++number; }
    void count() { bump(total); }
    void resize(Box &box) { box.grow(); }
    int measure(Box &box) { return box.size() + total; })");
  const Effects &Writes = Map->Writes;
  const Region Width = region("Box::width");
  EXPECT_EQ(namesAt(Writes.writersOf(Width)), Names{"Box::grow"});
  EXPECT_EQ(namesAt(Writes.initialisersOf(Width)), Names{"Box::Box"});
  ASSERT_TRUE(Writes.changersOf(Width));
  EXPECT_EQ(namesAt(Writes.changersOf(Width)->set_bits()),
            (Names{"Box::grow", "resize"}));
  EXPECT_FALSE(Writes.changersOf(region("Box::height")));
  EXPECT_EQ(namesAt(Writes.writersOf(region("total"))), Names{"count"});
}

TEST_F(SurveyOf, WaitsAreTiedToWhatTheyTest) {
  survey(R"(
    #include <pthread.h>
    #include <unistd.h>
    pthread_cond_t changed;
    pthread_mutex_t mutex;
    int permits, rounds;
    bool ready;
    char text[80];
    void give() { ++permits; ready = true; text[0] = ' '; }
    void take() {
      while (permits == 0) { ++rounds; pthread_cond_wait(&changed, &mutex); }
      --permits;
    }
    void poll() { while (!ready) usleep(1); }
    void spin() { for (;;) ++rounds; }
    void scan() { for (char *at = text; *at == ' '; ++at) {} })");
  const WaitSite *Take = waitIn("take"), *Poll = waitIn("poll"),
                 *Spin = waitIn("spin");
  ASSERT_TRUE(Take && Poll && Spin);
  EXPECT_EQ(Take->What, WaitSite::Blocks);
  EXPECT_TRUE(Take->Awaited.contains(region("permits")));
  EXPECT_FALSE(Take->Awaited.contains(region("rounds")));
  EXPECT_TRUE(Take->Takes);
  EXPECT_EQ(Poll->What, WaitSite::Polls);
  EXPECT_TRUE(Poll->Awaited.contains(region("ready")));
  EXPECT_FALSE(Poll->Takes);
  EXPECT_EQ(Spin->What, WaitSite::Lasts);
  EXPECT_FALSE(waitIn("scan"));
}

TEST_F(SurveyOf, WritersOfOneObject) {
  survey(R"(
    struct Status { int code; void fail() { code = 1; } };
    struct Store { Status error; void crash() { error.fail(); } };
    struct Cursor { Status last; void slip() { last.fail(); } };
    void relay(Status &given) { given.fail(); }
    void local() { Status own; relay(own); }
    Status *anywhere;
    void blind() { relay(*anywhere); })");
  const Region Code = region("Status::code");
  const Writers OfStore = Map->writersOf(
      Code, {.What = Base::Member,
             .Field = function("Store::crash").owner()->fields()[0].Id});
  EXPECT_EQ(namesAt(OfStore.Shared), (Names{"Store::crash", "blind"}));
  EXPECT_EQ(namesAt(OfStore.Relaying), (Names{"Status::fail", "relay"}));
  EXPECT_EQ(namesAt(Map->writersOf(Code, {Base::Local}).Shared),
            Names{"blind"});
  EXPECT_EQ(namesAt(Map->writersOf(Code, {}).Shared),
            (Names{"Store::crash", "Cursor::slip", "blind"}));
}

/// Two threads that share nothing: one runs jobs, and one reads numbers.
constexpr const char *TwoServices = R"(
  #include <deque>
  #include <pthread.h>
  using Job = void (*)();
  pthread_cond_t filled, sent;
  pthread_mutex_t mutex;
  std::deque<Job> jobs;
  std::deque<int> numbers;
  void *work(void *) {
    for (;;) {
      while (jobs.empty()) pthread_cond_wait(&filled, &mutex);
      Job job = jobs.front();
      jobs.pop_front();
      job();
    }
  }
  void *read(void *) {
    for (;;) {
      while (numbers.empty()) pthread_cond_wait(&sent, &mutex);
      numbers.pop_front();
    }
  }
  void post(Job job) { jobs.push_back(job); }
  void post_twice(Job job) { post(job); post(job); }
  void save() {} void load() {}
  void on_save() { post(save); }
  void on_load() { post_twice(load); }
  void send() { numbers.push_back(1); }
  void start_work() { pthread_t id; pthread_create(&id, nullptr, work, nullptr); }
  void start_read() { pthread_t id; pthread_create(&id, nullptr, read, nullptr); }
)";

TEST_F(SurveyOf, OnlyAChannelOfWorkIsAQueue) {
  survey(TwoServices);
  std::map<std::string, bool> IsQueue;
  for (const Channel &Each : Map->Channels)
    IsQueue[nameOf(Each.Place)] = Each.IsQueue;
  EXPECT_EQ(IsQueue, (decltype(IsQueue){{"jobs", true}, {"numbers", false}}));
}

TEST_F(SurveyOf, SubmitsAreTheLinesThatNameTheWork) {
  survey(TwoServices);
  const auto Queue = llvm::find_if(
      Map->Channels, [](const Channel &Each) { return Each.IsQueue; });
  ASSERT_NE(Queue, Map->Channels.end());
  std::map<std::string, Names> Tasks;
  for (const CodePoint Each : Map->submitsTo(*Queue))
    Tasks[Each.In->Name.str()] = namesOf(Map->Callables.givenTo(*Each.At));
  EXPECT_EQ(Tasks,
            (decltype(Tasks){{"on_load", {"load"}}, {"on_save", {"save"}}}));
}

TEST_F(SurveyOf, ThreadsThatShareNothingAreInSeparateGroups) {
  survey(TwoServices);
  std::set<Names> Started;
  for (const Group &Each : Map->Groups)
    Started.insert(namesOf(Each.Started));
  EXPECT_EQ(Started, (std::set<Names>{{"read"}, {"work"}}));
}

TEST_F(SurveyOf, ATaskThatFeedsAnotherThreadJoinsTheirGroups) {
  survey(std::string(TwoServices) + "void on_send() { post(send); }");
  ASSERT_EQ(Map->Groups.size(), 1U);
  EXPECT_EQ(namesOf(Map->Groups[0].Started), (Names{"read", "work"}));
}

} // namespace
} // namespace pooltidy
