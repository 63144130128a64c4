// Declares as much of redis++ as the test uses.
#include <chrono>
#include <string>

namespace sw::redis {
struct ConnectionOptions {};
struct ConnectionPoolOptions {
  size_t size = 1;
  std::chrono::milliseconds wait_timeout{0};
};
struct Redis;
struct QueuedRedis {
  ~QueuedRedis();
  QueuedRedis &incr(const char *);
  Redis redis();
  void exec();
};
struct Redis {
  explicit Redis(const ConnectionOptions &, const ConnectionPoolOptions & = {});
  explicit Redis(const std::string &);
  long incr(const char *);
  QueuedRedis pipeline(bool new_connection = true);
  QueuedRedis transaction(bool piped = false, bool new_connection = true);
};
} // namespace sw::redis
