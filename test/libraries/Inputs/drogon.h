// Declares as much of Drogon's database client as the test uses.
#include <memory>
#include <string>

namespace drogon::orm {
struct Transaction;
struct DbClient {
  virtual ~DbClient();
  static std::shared_ptr<DbClient> newPgClient(const std::string &, size_t);
  void execSqlSync(const std::string &);
  virtual std::shared_ptr<Transaction> newTransaction() = 0;
  virtual void setTimeout(double) = 0;
};
struct Transaction : DbClient {};
} // namespace drogon::orm
