"""Prints a large library whose one fault lies behind all that can use up the solver's steps."""

print("""#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
extern "C" int rand();
struct Connection { ~Connection(); };
struct Links {
  explicit Links(int most) : most(most) {}
  void take() { std::unique_lock lock(mutex); while (used >= most) freed.wait(lock); ++used; }
  void give();
  std::mutex mutex;
  std::condition_variable freed;
  int most, used = 0;
};
struct Lease {
  explicit Lease(Links &from) : from(from) { from.take(); }
  ~Lease() { from.give(); }
  Links &from;
};
static std::atomic<int> statistic;""")
PADDING = "if (rand()) n += rand();" * 60
print(f"void Links::give() {{ int n = 0; {PADDING} std::lock_guard lock(mutex); --used; freed.notify_one(); }}")

# Settings take more steps to build than an entry point has.
print("template <int> struct Setting { int n = 0; Setting() {", PADDING, "} };")
print("struct Settings {", *(f"Setting<{i}> s{i};" for i in range(120)), "int size = 1; } settings;")
print(f"static Links *connect(int n) {{ {PADDING} return new Links(1); }}")
print("struct Store { Store(); void query(); Links *links; };")
print("Store::Store() : links(connect(settings.size)) {}")
print("void Store::query() {", "{ Lease each(*links); }" * 6, "Lease outer(*links); Lease inner(*links); }")

# These only count, and there is no time for them all.
print(f"static void count(int n) {{ {'if (rand()) ++statistic;' * 3} }}")
print("static void record(int n) { count(n); }")
for i in range(1500):
    print(f"void entry{i}(int n) {{ {'record(n);' * 20} }}")
