// Declares as much of Boost.MySQL's connection pool as the test uses.
#include <future>

namespace boost::asio {
struct io_context {};
inline constexpr struct use_future_t {
} use_future;
} // namespace boost::asio

namespace boost::mysql {
struct pool_params {
  size_t max_size{151};
};
struct pooled_connection {
  pooled_connection(pooled_connection &&);
  ~pooled_connection();
  void return_without_reset();
};
struct connection_pool {
  connection_pool(asio::io_context &, pool_params);
  std::future<pooled_connection> async_get_connection(asio::use_future_t);
};
} // namespace boost::mysql
